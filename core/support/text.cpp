#include "support/text.hpp"

#include <algorithm>
#include <numeric>

namespace ulpscope {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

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

std::optional<std::string> nearest_spelling(std::string_view word,
                                            const std::vector<std::string>& candidates) {
  if (word.empty() || word.size() > longest_quote) {
    return std::nullopt;
  }
  const std::string lower = lower_case(word);
  std::optional<std::string> nearest;
  std::size_t least = ((word.size() + 1) / 4) + 1;
  for (const std::string& candidate : candidates) {
    const std::string lower_candidate = lower_case(candidate);
    // A name cut short, such as "mul" for "mul_elem", counts as one slip.
    const bool is_stem = word.size() >= 3 && lower_candidate.starts_with(lower);
    const std::size_t distance =
        std::min(edit_distance(lower, lower_candidate), is_stem ? std::size_t{1} : SIZE_MAX);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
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
