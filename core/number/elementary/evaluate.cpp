// Functions of one operand. Each step below either gives the correctly rounded result or declines,
// so their order decides only the cost.

#include <cmath>
#include <limits>
#include <utility>

#include "number/cast.hpp"
#include "number/elementary.hpp"
#include "number/elementary/algebraic.hpp"
#include "number/elementary/fast.hpp"
#include "number/elementary/limits.hpp"
#include "number/elementary/settle.hpp"

namespace ulpscope::scalar {

Rounded evaluate(Function function, const Format& format, const Word& operand, Rounding rounding) {
  if (const auto result = elementary::round_special(function, format, operand, rounding)) {
    return *result;
  }
  const double x = to_double(format, operand);
  if (const auto result = elementary::round_near_limit(function, format, operand, x, rounding)) {
    return *result;
  }
  if (elementary::is_fast_operand(format, x)) {
    const auto result = elementary::settle_quickly(
        format, rounding, [&] { return estimate(function, x); },
        [&] { return elementary::approximate(function, x); });
    if (result) {
      return *result;
    }
  }
  if (function == Function::cbrt) {
    return elementary::cube_root(format, operand, rounding);
  }
  if (function == Function::rsqrt) {
    return elementary::reciprocal_square_root(format, operand, rounding);
  }
  return elementary::refine(function, format, operand, rounding);
}

// The maths libraries in use are good to a few units in the last place, and `estimate_error` allows
// at least 64. The two formulas add two roundings at most, and nothing cancels in them.
double estimate(Function function, double operand) {
  switch (function) {
    case Function::exp:
      return std::exp(operand);
    case Function::log:
      return std::log(operand);
    case Function::sin:
      return std::sin(operand);
    case Function::cos:
      return std::cos(operand);
    case Function::tanh:
      return std::tanh(operand);
    case Function::erf:
      return std::erf(operand);
    case Function::expm1:
      return std::expm1(operand);
    case Function::log1p:
      return std::log1p(operand);
    case Function::tan:
      return std::tan(operand);
    case Function::erfc:
      return std::erfc(operand);
    case Function::cbrt:
      return std::cbrt(operand);
    case Function::rsqrt:
      return 1 / std::sqrt(operand);
    case Function::logistic:
      return 1 / (1 + std::exp(-operand));
    case Function::asin:
      return std::asin(operand);
    case Function::acos:
      return std::acos(operand);
    case Function::sinh:
      return std::sinh(operand);
    case Function::cosh:
      return std::cosh(operand);
    case Function::asinh:
      return std::asinh(operand);
    case Function::acosh:
      // Far below its domain, a library's formula may cancel to a number.
      return operand < 1 ? std::numeric_limits<double>::quiet_NaN() : std::acosh(operand);
    case Function::atanh:
      return std::atanh(operand);
  }
  std::unreachable();
}

}  // namespace ulpscope::scalar
