#include "graph/location.hpp"

#include <cassert>

namespace ulpscope {
namespace {

/// Counted at a character's first byte. Those of four bytes take a surrogate pair.
int utf16_units(unsigned char byte) {
  const bool continues_character = (byte & 0xc0) == 0x80;
  if (continues_character) {
    return 0;
  }
  return byte >= 0xf0 ? 2 : 1;
}

}  // namespace

TextIndex::TextIndex(std::string_view text) : text_{text}, marks_(1) {
  for (std::size_t end = mark_spacing; end <= text.size(); end += mark_spacing) {
    marks_.push_back(advance(marks_.back(), end - mark_spacing, end));
  }
}

Location TextIndex::locate(std::string_view part) const {
  const auto offset = static_cast<std::size_t>(part.data() - text_.data());
  assert(offset + part.size() <= text_.size());
  return {position(offset), position(offset + part.size())};
}

Position TextIndex::position(std::size_t offset) const {
  return advance(marks_[offset / mark_spacing], offset - (offset % mark_spacing), offset);
}

Position TextIndex::advance(Position position, std::size_t from, std::size_t to) const {
  for (std::size_t i = from; i < to; ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) {
      position = {.line = position.line + 1, .column = 1};
    } else {
      position.column += utf16_units(static_cast<unsigned char>(text_[i]));
    }
  }
  return position;
}

}  // namespace ulpscope
