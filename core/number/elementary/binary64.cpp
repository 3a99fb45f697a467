#include "number/elementary/binary64.hpp"

#include <cmath>
#include <limits>

namespace ulpscope::elementary {
namespace {

using scalar::Function;

constexpr double unsettled = std::numeric_limits<double>::quiet_NaN();

/// Its cube too is inside the range of double-double arithmetic.
bool is_ordinary(double x) { return std::abs(x) > 0x1p-250 && std::abs(x) < 0x1p250; }

bool is_in_domain(Function function, double x) {
  if (function == Function::log || function == Function::rsqrt) {
    return x > 0;
  }
  if (function == Function::asin || function == Function::acos || function == Function::atanh) {
    return std::abs(x) < 1;
  }
  if (function == Function::acosh) {
    return x > 1;
  }
  return function != Function::log1p || x > -1;
}

}  // namespace

double Binary64Rounder::evaluate(Function function, double x) {
  if (!is_ordinary(x) || !is_in_domain(function, x)) {
    return unsettled;
  }
  if (const auto quick = approximate_quickly(function, x)) {
    return settle(quick, Approximation::quick_error);
  }
  return settle(approximate(function, x), Approximation::error);
}

double Binary64Rounder::power(double base, double exponent) {
  if (!is_ordinary(base) || !is_ordinary(exponent)) {
    return unsettled;
  }
  // Squares and cubes are nearly all the powers that models take, and their bases may be negative.
  if (exponent == 2 || exponent == 3) {
    const DoubleDouble square = exact_product(base, base);
    return settle(Approximation{exponent == 2 ? square : square * base}, Approximation::error);
  }
  return base > 0 ? settle(approximate_power(base, exponent), Approximation::error) : unsettled;
}

double Binary64Rounder::settle(const std::optional<Approximation>& approximation, double error) {
  constexpr int safe_exponent = 1000;
  if (!approximation || std::abs(approximation->exponent) > safe_exponent) {
    return unsettled;
  }
  const auto [high, low] = approximation->value;
  // The bound is relative to the true value, and the sums below are rounded too.
  const double radius = std::abs(high) * (error * 1.01);
  const bool may_be_exact = std::abs(low) <= radius;
  if (!(std::abs(high) > 0x1p-900) || high + (low - radius) != high + (low + radius) ||
      (may_be_exact && !has(flags_, Flags::inexact))) {
    return unsettled;
  }
  flags_ |= Flags::inexact;
  // Only an exponential has an exponent, and its value lies near 1.
  return high * power_of_two(approximation->exponent);
}

}  // namespace ulpscope::elementary
