#pragma once

// The scalar operations that kernels are made of, and their exact meaning for each element type.

#include <compare>
#include <cstdint>
#include <span>
#include <utility>

#include "number/rounding.hpp"
#include "tensor/element_type.hpp"

namespace ulpscope {

/// Integers wrap, and their quotient is toward zero.
enum class Operation : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  power,
  maximum,
  minimum,
  negate,
  absolute,
  // Floats only.
  square_root,
  fused_multiply_add,
  truncate,
  floor,
  atan2,
};

/// With a NaN, only `not_equal` holds.
enum class Comparison : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

Rounded apply_exactly(Operation operation, const ElementType& type, std::span<const Word> operands,
                      Rounding rounding = Rounding::nearest_even);

std::partial_ordering compare_exactly(const ElementType& type, const Word& lhs, const Word& rhs);

/// Any conversion. Floats become integers toward zero, and bool means "not zero".
Rounded cast_exactly(const ElementType& from, const ElementType& to, const Word& operand,
                     Rounding rounding);

constexpr bool holds(Comparison comparison, std::partial_ordering order) {
  switch (comparison) {
    case Comparison::equal:
      return std::is_eq(order);
    case Comparison::not_equal:
      return std::is_neq(order);
    case Comparison::less:
      return std::is_lt(order);
    case Comparison::less_equal:
      return std::is_lteq(order);
    case Comparison::greater:
      return std::is_gt(order);
    case Comparison::greater_equal:
      return std::is_gteq(order);
  }
  std::unreachable();
}

}  // namespace ulpscope
