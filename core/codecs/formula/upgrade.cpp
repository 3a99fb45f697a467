#include "codecs/formula/upgrade.hpp"

#include <algorithm>

#include "codecs/formula/lowering.hpp"

namespace ulpscope::formula {
namespace {

/// Each pass lowers the formula again, as far as the next place to rewrite.
constexpr int max_passes = 1000;

std::string rewritten(std::string_view formula, Rewrites rewrites) {
  const auto start_of = [&](const Rewrite& one) { return one.part.data() - formula.data(); };
  std::ranges::sort(rewrites, std::ranges::greater{}, start_of);
  std::string result{formula};
  for (const Rewrite& one : rewrites) {
    result.replace(static_cast<std::size_t>(start_of(one)), one.part.size(), one.replacement);
  }
  return result;
}

bool is_valid(std::string_view formula) { return lower(formula, {}).model.is_valid(); }

std::string with_all_rewrites(std::string_view formula) {
  std::string result{formula};
  for (int pass = 0; pass < max_passes; ++pass) {
    Rewrites rewrites = next_rewrites(result);
    if (rewrites.empty()) {
      break;
    }
    result = rewritten(result, std::move(rewrites));
  }
  // What version 1 refused, such as `[1, 2] + [3, 4, 5]`, has no meaning to keep.
  return result == formula || is_valid(result) || !is_valid(formula) ? result : text(formula);
}

}  // namespace

std::string upgrade(std::string_view formula) {
  std::string result;
  // A text past the limits is refused when it is read.
  return fault_of([&] { result = with_all_rewrites(formula); }) ? text(formula) : result;
}

}  // namespace ulpscope::formula
