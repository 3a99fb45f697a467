#pragma once

// Elementary functions, correctly rounded in every format for every argument.

#include <cstdint>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope::scalar {

enum class Function : std::uint8_t {
  exp,
  log,
  sin,
  cos,
  tanh,
  erf,
  expm1,
  log1p,
  tan,
  erfc,
  cbrt,
  /// 1 / sqrt(x), with the special cases of IEEE 754's rSqrt.
  rsqrt,
  /// 1 / (1 + e^-x).
  logistic,
  asin,
  acos,
  sinh,
  cosh,
  asinh,
  acosh,
  atanh,
};

Rounded evaluate(Function function, const Format& format, const Word& operand, Rounding rounding);

/// With the special cases of IEEE 754 section 9.2.1.
Rounded power(const Format& format, const Word& base, const Word& exponent, Rounding rounding);

/// The angle of the point (x, y), from -π to π, with the special cases of IEEE 754 section 9.2.1.
Rounded atan2(const Format& format, const Word& y, const Word& x, Rounding rounding);

/// A quick value of the function. Where it is a normal binary64 number, its relative error is
/// below `estimate_error`. A result may rely on that bound, but never on the estimate's own bits.
double estimate(Function function, double operand);
inline constexpr double estimate_error = 0x1p-46;

}  // namespace ulpscope::scalar
