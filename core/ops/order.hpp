#pragma once

#include <array>
#include <string_view>

#include "tensor/element_type.hpp"

namespace ulpscope::ops {

/// Indexed by `Comparison`.
inline constexpr std::array<std::string_view, 6> comparison_names{"EQ", "NE", "LT",
                                                                  "LE", "GT", "GE"};

/// A word whose unsigned order is the total order of the type:
/// -NaN < -∞ < ... < -0 < +0 < ... < +∞ < +NaN.
inline Word total_order_key(const ElementType& type, const Word& word) {
  const int top = type.width() - 1;
  if (type.is_float()) {
    return word.bit(top) ? word ^ Word::ones(type.width()) : word.with_bit(top);
  }
  return type.integer_format().is_signed ? word.with_bit(top, !word.bit(top)) : word;
}

}  // namespace ulpscope::ops
