#include "support/text.hpp"

#include <algorithm>

namespace ulpscope {
namespace {

constexpr std::size_t longest_quote = 60;

}  // namespace

TextPart::TextPart(const char* literal)
    : part_{literal},
      spell_{[](const void* any) { return std::string{static_cast<const char*>(any)}; }} {}

std::string join(std::initializer_list<TextPart> parts) {
  std::string joined;
  for (const TextPart& part : parts) {
    joined += part.spelled();
  }
  return joined;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return counted(count, noun, text(noun, "s"));
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
  return text(count, " ", count == 1 ? singular : plural);
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction,
                   std::size_t most) {
  const std::size_t shown = std::min(items.size(), most);
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) {
      list += i + 1 == items.size() ? text(" ", conjunction, " ") : ", ";
    }
    list += items[i];
  }
  if (shown < items.size()) {
    list += text(" ", conjunction, " ", items.size() - shown, " more");
  }
  return list;
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_quote) {
    return "\"" + std::string{text} + "\"";
  }
  // The cut must not fall inside a UTF-8 sequence.
  std::size_t end = longest_quote;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) {
    --end;
  }
  return "\"" + std::string{text.substr(0, end)} + "...\"";
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

}  // namespace ulpscope
