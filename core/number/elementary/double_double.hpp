#pragma once

// Numbers of about 106 bits, as pairs of binary64. WebAssembly has no fused multiply-add, so exact
// products come from splitting the factors.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ulpscope::elementary {

/// The number high + low, where `high` is that sum rounded to nearest.
///
/// Each operator has a relative error below 2^-100, provided that operands and result lie between
/// 2^-960 and 2^990 or are zero: the known bounds for these algorithms are small multiples of
/// 2^-106.
struct DoubleDouble {
  /// Implicit, because every binary64 is such a number.
  constexpr DoubleDouble(double value = 0) : high{value} {}  // NOLINT(google-explicit-constructor)
  constexpr DoubleDouble(double rounded, double rest) : high{rounded}, low{rest} {}

  double high;
  double low = 0;
};

/// Knuth's two-sum.
constexpr DoubleDouble exact_sum(double lhs, double rhs) {
  const double sum = lhs + rhs;
  const double rhs_share = sum - lhs;
  return {sum, (lhs - (sum - rhs_share)) + (rhs - rhs_share)};
}

/// Dekker's shorter form, for when the order of sizes is known.
constexpr DoubleDouble exact_ordered_sum(double larger, double smaller) {
  const double sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

/// Dekker's product. Halves of 26 bits multiply without rounding.
constexpr DoubleDouble exact_product(double lhs, double rhs) {
  const auto upper_half = [](double value) {
    const double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
  };
  const double lhs_upper = upper_half(lhs);
  const double rhs_upper = upper_half(rhs);
  const double lhs_lower = lhs - lhs_upper;
  const double rhs_lower = rhs - rhs_upper;
  const double product = lhs * rhs;
  double error = (lhs_upper * rhs_upper) - product;
  error += lhs_upper * rhs_lower;
  error += lhs_lower * rhs_upper;
  return {product, error + (lhs_lower * rhs_lower)};
}

constexpr DoubleDouble operator-(DoubleDouble operand) { return {-operand.high, -operand.low}; }

/// The low parts are summed exactly too, so the bound holds however much cancels.
constexpr DoubleDouble operator+(DoubleDouble lhs, DoubleDouble rhs) {
  const DoubleDouble highs = exact_sum(lhs.high, rhs.high);
  const DoubleDouble lows = exact_sum(lhs.low, rhs.low);
  const DoubleDouble partial = exact_ordered_sum(highs.high, highs.low + lows.high);
  return exact_ordered_sum(partial.high, partial.low + lows.low);
}

constexpr DoubleDouble operator-(DoubleDouble lhs, DoubleDouble rhs) { return lhs + -rhs; }

constexpr DoubleDouble operator*(DoubleDouble lhs, DoubleDouble rhs) {
  const DoubleDouble highs = exact_product(lhs.high, rhs.high);
  const double cross = (lhs.high * rhs.low) + (lhs.low * rhs.high);
  return exact_ordered_sum(highs.high, highs.low + cross);
}

constexpr DoubleDouble operator/(DoubleDouble lhs, DoubleDouble rhs) {
  const double quotient = lhs.high / rhs.high;
  const DoubleDouble rest = lhs - (rhs * quotient);
  return exact_ordered_sum(quotient, rest.high / rhs.high);
}

/// For |value| < 2^31. In a sum of this size the last place is 1, so the addition does the
/// rounding.
constexpr int nearest_integer(double value) {
  constexpr double shifter = 0x1.8p52;
  return static_cast<int>((value + shifter) - shifter);
}

/// For the exponent of a normal number. Unlike `std::ldexp`, it costs no call.
constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// The sum of coefficients[n] × x^n, by Horner's rule. Terms from `wide_count` on are summed in
/// plain binary64, which adds an error of at most 2^-50 of their size.
constexpr DoubleDouble polynomial(std::span<const DoubleDouble> coefficients,
                                  std::size_t wide_count, DoubleDouble x) {
  double tail = 0;
  for (std::size_t n = coefficients.size(); n-- > wide_count;) {
    tail = (tail * x.high) + coefficients[n].high;
  }
  DoubleDouble sum = tail;
  for (std::size_t n = wide_count; n-- > 0;) {
    sum = (sum * x) + coefficients[n];
  }
  return sum;
}

}  // namespace ulpscope::elementary
