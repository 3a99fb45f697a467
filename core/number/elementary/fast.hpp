#pragma once

// The functions in double-double arithmetic, which settles nearly all results up to binary64.

#include <optional>

#include "number/elementary.hpp"
#include "number/elementary/double_double.hpp"

namespace ulpscope::elementary {

/// The number value × 2^exponent, with a relative error below `error`.
struct Approximation {
  /// Each function shows its error to be below 2^-72, so there is a factor of four to spare. About
  /// one binary64 result in 30,000 is too near a breakpoint for this bound.
  static constexpr double error = 0x1p-70;
  /// The same for `approximate_quickly`, whose functions show 2^-64.
  static constexpr double quick_error = 0x1p-62;

  DoubleDouble value;
  int exponent = 0;
};

/// Whether a word's nearest binary64 is its exact value, and of a size that these functions take.
bool is_fast_operand(const Format& format, double value);

/// The angle quadrant × π/2 + rest, up to whole turns, where |rest| is at most about π/4.
struct FastAngle {
  int quadrant;
  DoubleDouble rest;
};

/// The rest has an absolute error of 2^-99 |x|. It is refused unless that is below 2^-74 of it.
std::optional<FastAngle> fast_reduce_angle(double x);

// Operands lie inside the function's domain. No result means that the bound cannot be promised.

std::optional<Approximation> approximate(scalar::Function function, double x);
/// It has only the functions that models use most.
std::optional<Approximation> approximate_quickly(scalar::Function function, double x);
/// The base is positive.
std::optional<Approximation> approximate_power(double base, double exponent);
std::optional<Approximation> approximate_atan2(double y, double x);

}  // namespace ulpscope::elementary
