#pragma once

// Sums of products under any settings.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include "tensor/contraction.hpp"
#include "tensor/scalar_operation.hpp"
#include "tensor/settings.hpp"

namespace ulpscope {

/// Brackets a sum of at least one term. `fold(first, last)` sums those terms forward from +0.
/// `Order::reverse` is a forward sum of terms that were turned round beforehand.
template <class Fold, class Add>
auto sum_in_order(const SumRule& rule, std::size_t first, std::size_t last, const Fold& fold,
                  const Add& add) -> decltype(fold(first, last)) {
  if (rule.order == Order::pairwise && last - first > 2) {
    const std::size_t middle = first + (std::bit_ceil(last - first) / 2);
    const auto left = sum_in_order(rule, first, middle, fold, add);
    const auto right = sum_in_order(rule, middle, last, fold, add);
    return add(left, right);
  }
  const auto size = static_cast<std::size_t>(
      rule.order == Order::blocks ? std::min<Index>(rule.block_size, last - first) : last - first);
  auto total = fold(first, first + size);
  for (std::size_t start = first + size; start < last; start += size) {
    total = add(total, fold(start, std::min(start + size, last)));
  }
  return total;
}

/// The definition of a contraction under settings, one scalar operation at a time. Its results
/// have the accumulator's format.
class OrderedSum {
 public:
  /// Without `multiplies`, the left operand is all ones and a term is just its right operand.
  OrderedSum(Contraction contraction, const ArithmeticSettings& settings, bool multiplies);

  [[nodiscard]] const Contraction& contraction() const { return contraction_; }

  /// Hears of each step, and of the term that it makes or adds.
  using Listener = std::function<void(const ScalarOperation&, ScalarOperation::Words operands,
                                      const Rounded& result, std::optional<Index> term)>;

  /// The element with this row-major index.
  [[nodiscard]] Rounded compute(std::size_t element, const Listener& listener = {}) const;

 private:
  Contraction contraction_;
  ArithmeticSettings settings_;
  bool multiplies_;
  ScalarOperation make_term_;
  ScalarOperation add_;
};

}  // namespace ulpscope
