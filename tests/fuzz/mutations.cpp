#include "mutations.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ranges>
#include <vector>

#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/binary.hpp"

namespace ulpscope::fuzz {
namespace {

/// A small number, or one beside a power of two.
std::int64_t extreme_number(std::minstd_rand& random) {
  const std::uint64_t power = random() % 2 == 0 ? random() % 5 : std::uint64_t{1} << random() % 64;
  const std::uint64_t near = power + (random() % 3) - 1;
  return static_cast<std::int64_t>(random() % 8 == 0 ? -near : near);
}

bool is_digit(char character) { return std::isdigit(static_cast<unsigned char>(character)) != 0; }
bool is_letter(char character) {
  return std::isalpha(static_cast<unsigned char>(character)) != 0 || character == '_';
}

void append_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    bytes.push_back(static_cast<char>(value | 0x80));
  }
  bytes.push_back(static_cast<char>(value));
}

/// Bytes that are no message may be the words of an int64 tensor.
std::string with_extreme_word(std::string_view bytes, std::minstd_rand& random) {
  const std::size_t start = 8 * (random() % std::max<std::size_t>(bytes.size() / 8, 1));
  std::string word;
  append_little_endian(word, extreme_number(random), std::min<std::size_t>(bytes.size(), 8));
  return std::string{bytes}.replace(start, word.size(), word);
}

}  // namespace

std::string mutate_text(std::string_view text, std::minstd_rand& random) {
  const auto are_alike = [](char lhs, char rhs) {
    return (is_digit(lhs) && is_digit(rhs)) || (is_letter(lhs) && is_letter(rhs));
  };
  const bool changes_number = random() % 3 != 0;
  std::vector<std::string_view> tokens;
  std::vector<std::size_t> candidates;
  for (const auto token : text | std::views::chunk_by(are_alike)) {
    if (changes_number ? is_digit(token[0]) : is_letter(token[0])) {
      candidates.push_back(tokens.size());
    }
    tokens.emplace_back(token);
  }
  if (candidates.empty()) {
    return std::string{text};
  }
  const auto pick = [&] { return candidates[random() % candidates.size()]; };
  const std::size_t chosen = pick();
  const std::string replacement =
      changes_number ? std::to_string(extreme_number(random)) : std::string{tokens[pick()]};
  const bool replaces_all = random() % 2 == 0;
  std::string changed;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool is_replaced = i == chosen || (replaces_all && tokens[i] == tokens[chosen]);
    changed += is_replaced ? replacement : tokens[i];
  }
  return changed;
}

std::string mutate_message(std::string_view message, std::minstd_rand& random) {
  std::vector<onnx::WireField> fields;
  const auto fault = fault_of([&] {
    for (onnx::MessageReader reader{message}; const auto field = reader.next();) {
      fields.push_back(*field);
    }
  });
  if (fault || fields.empty()) {
    return with_extreme_word(message, random);
  }
  // A field is chosen by its size, since most of a model lies in one.
  std::size_t chosen = 0;
  for (std::size_t left = random() % message.size();
       chosen + 1 < fields.size() && left >= fields[chosen].content.size() + 2; ++chosen) {
    left -= fields[chosen].content.size() + 2;
  }
  std::string content;
  const auto place = fields.begin() + static_cast<std::ptrdiff_t>(chosen);
  if (random() % 16 == 0) {
    fields.erase(place);
  } else if (random() % 16 == 0) {
    fields.push_back(*place);
  } else if (place->type == onnx::WireType::varint) {
    append_varint(content, extreme_number(random));
    place->content = content;
  } else {
    content = place->type == onnx::WireType::sized ? mutate_message(place->content, random)
                                                   : with_extreme_word(place->content, random);
    place->content = content;
  }
  std::string changed;
  for (const onnx::WireField& field : fields) {
    append_field(changed, field);
  }
  return changed;
}

}  // namespace ulpscope::fuzz
