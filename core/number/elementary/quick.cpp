// The functions that models use most, in a third of the work of fast.cpp and less exactly. Only the
// leading term of each series is kept exact.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "number/elementary/fast.hpp"
#include "number/elementary/tables.hpp"

namespace ulpscope::elementary {
namespace {

// The first part has 40 bits, so its multiples by an exponent are exact.
constexpr double log_of_two_high = 0x1.62e42fefa2p-1;
constexpr double log_of_two_low = 0x1.9ef35793c7673p-41;

template <std::size_t Count>
double horner(const std::array<double, Count>& coefficients, double x) {
  double sum = coefficients.back();
  for (std::size_t n = Count - 1; n-- > 0;) {
    sum = (sum * x) + coefficients[n];
  }
  return sum;
}

/// For |x| < 700. The rest is at most 2^-7, so the terms summed in binary64 are below 2^-15 of the
/// result. Six roundings of that size leave an error below 2^-65.
Approximation quick_exp(double x) {
  static constexpr std::array coefficients{1.0 / 2,   1.0 / 6,    1.0 / 24,   1.0 / 120,
                                           1.0 / 720, 1.0 / 5040, 1.0 / 40320};
  const int doublings = nearest_integer(x * std::numbers::log2e);
  const double reduced = x - (doublings * log_of_two_high);
  const auto [position, value] = exp_table().nearest(reduced);
  const auto [rest, rest_low] = exact_sum(reduced - position, -doublings * log_of_two_low);
  const double tail = (rest * rest * horner(coefficients, rest)) + (rest_low * (1 + rest));
  const DoubleDouble rise = exact_product(value.high, rest);
  const DoubleDouble sum = exact_ordered_sum(value.high, rise.high);
  const double small = sum.low + rise.low + (value.low * (1 + rest));
  return {exact_ordered_sum(sum.high, small + (value.high * tail)), doublings};
}

/// As in fast.cpp. The terms summed in binary64 are below 2^-16 of the result, and their error is
/// below 2^-66 of it.
DoubleDouble quick_log(double x) {
  static constexpr std::array coefficients{2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9};
  constexpr Format format = formats::float64;
  // Counting from the word of 3/4 gives the power of two that brings x between 3/4 and 3/2.
  const auto doublings = static_cast<int>(
      (std::bit_cast<std::int64_t>(x) - std::bit_cast<std::int64_t>(0.75)) >> format.fraction_bits);
  const double reduced = x * power_of_two(-doublings);
  const auto [position, value] = log_table().nearest(reduced);
  const double difference = reduced - position;
  const DoubleDouble total = exact_sum(reduced, position);
  const double ratio = difference / total.high;
  const DoubleDouble product = exact_product(ratio, total.high);
  const double ratio_low =
      (((difference - product.high) - product.low) - (ratio * total.low)) / total.high;
  const double square = ratio * ratio;
  const double tail =
      (2 * ratio_low * (1 + square)) + (ratio * square * horner(coefficients, square));

  const DoubleDouble base = exact_sum(doublings * log_of_two_high, value.high);
  const DoubleDouble sum = exact_sum(base.high, 2 * ratio);
  const double small = sum.low + base.low + value.low + (doublings * log_of_two_low);
  return exact_ordered_sum(sum.high, small + tail);
}

/// For 1/4 <= |x| < 300. There the error of exp is magnified by less than 2.
DoubleDouble quick_tanh(double x) {
  const auto [value, exponent] = quick_exp(2 * std::abs(x));
  const double scale = power_of_two(exponent);
  const DoubleDouble power{value.high * scale, value.low * scale};
  const DoubleDouble result = (power - 1) / (power + 1);
  return x < 0 ? -result : result;
}

/// As in fast.cpp, with fewer terms. Those summed in binary64 are below 2^-16 of the result, and
/// those left out below 2^-75.
DoubleDouble quick_erf(double x) {
  const auto [position, expansion] = erf_table().nearest(std::abs(x));
  const double offset = std::abs(x) - position;
  const DoubleDouble rise = offset * polynomial(std::span{expansion.slope}.first(13), 3, offset);
  const DoubleDouble value = (1 - expansion.erfc) + rise;
  return x < 0 ? -value : value;
}

/// For |x| < 600. It is less sensitive than exp.
DoubleDouble quick_logistic(double x) {
  const auto [value, exponent] = quick_exp(-x);
  const double scale = power_of_two(exponent);
  return 1 / (1 + DoubleDouble{value.high * scale, value.low * scale});
}

struct SineAndCosine {
  DoubleDouble sine;
  DoubleDouble cosine = 1;
};

/// Up to π/4, with the errors of fast.cpp.
const auto& circle_table() {
  static const Grid<SineAndCosine, 128, 0, 101> table{[](double x) {
    const auto value_of = [x](scalar::Function function) {
      return approximate(function, x).value_or(Approximation{}).value;
    };
    return x == 0 ? SineAndCosine{}
                  : SineAndCosine{value_of(scalar::Function::sin), value_of(scalar::Function::cos)};
  }};
  return table;
}

/// The sine of the angle that is `further` quadrants on, as f cos h + f' sin h about a point of the
/// table. With |h| <= 2^-8, and f at most twice the result, the terms summed in binary64 are below
/// 2^-15 of it. Six roundings of that size leave an error below 2^-65.
DoubleDouble quick_sine(const FastAngle& angle, int further) {
  static constexpr std::array of_cosine{-1.0 / 2, 1.0 / 24, -1.0 / 720};
  static constexpr std::array of_sine{-1.0 / 6, 1.0 / 120, -1.0 / 5040};
  const int quadrant = (angle.quadrant + further) % 4;
  const bool is_sine = quadrant % 2 == 0;
  const bool is_mirrored = angle.rest.high < 0;
  const DoubleDouble x = is_mirrored ? -angle.rest : angle.rest;
  const auto [position, known] = circle_table().nearest(x.high);
  const DoubleDouble value = is_sine ? known.sine : known.cosine;
  const DoubleDouble slope = is_sine ? known.cosine : -known.sine;

  const double step = x.high - position;
  const double square = step * step;
  const double tail = square * ((value.high * horner(of_cosine, square)) +
                                (slope.high * step * horner(of_sine, square)));
  const DoubleDouble rise = exact_product(slope.high, step);
  const DoubleDouble sum = exact_sum(value.high, rise.high);
  const double small = sum.low + rise.low + value.low + (slope.low * step) +
                       ((slope.high - (value.high * step)) * x.low);
  const DoubleDouble result = exact_ordered_sum(sum.high, small + tail);
  return (quadrant >= 2) != (is_sine && is_mirrored) ? -result : result;
}

}  // namespace

std::optional<Approximation> approximate_quickly(scalar::Function function, double x) {
  const double size = std::abs(x);
  if (function == scalar::Function::exp && size < 700) {
    return quick_exp(x);
  }
  if (function == scalar::Function::log) {
    return Approximation{quick_log(x)};
  }
  if (function == scalar::Function::tanh && size >= 0.25 && size < 300) {
    return Approximation{quick_tanh(x)};
  }
  if (function == scalar::Function::erf && size <= ErfTable::end) {
    return Approximation{quick_erf(x)};
  }
  if (function == scalar::Function::logistic && size < 600) {
    return Approximation{quick_logistic(x)};
  }
  if (function == scalar::Function::sin || function == scalar::Function::cos) {
    return fast_reduce_angle(x).transform([&](const FastAngle& angle) {
      return Approximation{quick_sine(angle, function == scalar::Function::cos ? 1 : 0)};
    });
  }
  return std::nullopt;
}

}  // namespace ulpscope::elementary
