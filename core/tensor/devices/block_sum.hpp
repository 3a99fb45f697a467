#pragma once

// One step of a matrix unit: the definition that the lanes are tested against. Every operand,
// product and aligned sum here is exact in binary64.

#include <optional>
#include <span>

#include "number/flags.hpp"
#include "tensor/matrix_unit.hpp"

namespace ulpscope {

struct FactorPair {
  double lhs;
  double rhs;

  [[nodiscard]] double product() const { return lhs * rhs; }
};

/// Where a step cuts its terms. Each place is the exponent of the last bit that is kept.
struct Alignment {
  int product_place;
  int addend_place;
  /// The sum of what is kept, before it is rounded.
  double sum;
};

struct BlockSum {
  double result;
  Flags flags = Flags::none;
  /// The result less the exact sum. It is nearly right, and zero only if they are equal.
  double loss = 0;
  /// Absent for a tree, for terms that are all zero, and beside an infinity or a NaN.
  std::optional<Alignment> alignment;
};

/// Adds the products of at most one block to the running sum `addend`.
BlockSum add_block(const MatrixUnit& unit, std::span<const FactorPair> pairs, double addend);

/// The format to which the unit rounds each step, which may be narrower than its accumulator.
Format rounded_format(const MatrixUnit& unit);

}  // namespace ulpscope
