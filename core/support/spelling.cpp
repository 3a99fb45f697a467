#include "support/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace ulpscope {
namespace {

/// The search takes the word's length times that of all the candidates.
constexpr std::size_t longest_word = 60;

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

bool differ_by_swap(std::string word, std::string_view other) {
  const auto first = std::ranges::mismatch(word, other).in1;
  if (word.end() - first < 2) {
    return false;
  }
  std::iter_swap(first, first + 1);
  return word == other;
}

}  // namespace

std::optional<std::string> nearest_spelling(std::string_view word,
                                            const std::vector<std::string>& candidates) {
  if (word.empty() || word.size() > longest_word) {
    return std::nullopt;
  }
  const std::string lower = lower_case(word);
  std::optional<std::string> nearest;
  std::size_t least = ((word.size() + 1) / 4) + 1;
  for (const std::string& candidate : candidates) {
    const std::string lower_candidate = lower_case(candidate);
    // A name cut short, such as "mul" for "mul_elem", counts as one slip, and so does "smu".
    const bool is_slip = word.size() >= 3 && (lower_candidate.starts_with(lower) ||
                                              differ_by_swap(lower, lower_candidate));
    const std::size_t distance =
        std::min(edit_distance(lower, lower_candidate), is_slip ? std::size_t{1} : SIZE_MAX);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string spelling_fix(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = nearest_spelling(word, candidates);
  return nearest ? "write " + in_quotes(*nearest) : "";
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = nearest_spelling(word, candidates);
  return nearest ? text(". Did you mean \"", *nearest, "\"?") : "";
}

}  // namespace ulpscope
