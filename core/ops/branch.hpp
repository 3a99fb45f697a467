#pragma once

// The end of a conditional. Its operands are a scalar selector, and then one value from each
// branch. All the branches are computed, but the interpreter drops the flags of those not taken.

#include <string_view>

#include "ops/bits.hpp"

namespace ulpscope::ops {

inline constexpr std::string_view branch_kind = "ulpscope.branch";

/// True picks the first branch and false the last. An integer picks by index, or the last if it is
/// out of range.
inline std::size_t chosen_operand(const Tensor& selector, std::size_t operand_count) {
  const Index value = index_value(selector.element_type(), selector.at(0));
  const Index index = selector.element_type().is_bool() ? value - 1 : value;
  const auto last = static_cast<Index>(operand_count) - 1;
  return static_cast<std::size_t>(index >= 0 && index < last ? index + 1 : last);
}

}  // namespace ulpscope::ops
