#include "number/elementary/fast.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

#include "number/elementary/tables.hpp"

// Errors below are relative unless called absolute. A polynomial has two that matter: the terms it
// leaves out, and 2^-50 of those it sums in binary64.

namespace ulpscope::elementary {
namespace {

/// 1/first!, 1/(first + step)!, 1/(first + 2 step)!, ...
template <std::size_t Count>
constexpr std::array<DoubleDouble, Count> inverse_factorials(int first, int step) {
  std::array<DoubleDouble, Count> values;
  DoubleDouble value = 1;
  int last_factor = 1;
  for (int n = first; DoubleDouble& entry : values) {
    while (last_factor < n) {
      value = value / ++last_factor;
    }
    entry = value;
    n += step;
  }
  return values;
}

/// For |x| <= 2^-7. It leaves out 2^-84 and sums 2^-25.5 in binary64, so the error is below 2^-75.
DoubleDouble expm1_near_zero(DoubleDouble x) {
  static constexpr auto coefficients = inverse_factorials<9>(1, 1);
  return x * polynomial(coefficients, 3, x);
}

/// The reduced argument has an absolute error of 2^-99 |x|, and the polynomial one of 2^-82. So the
/// error is below 2^-81 for |x| < 2^14, and below 2^-78 for |x| < 2^20.
Approximation fast_exp(DoubleDouble x) {
  const int doublings = nearest_integer(x.high * std::numbers::log2e);
  const DoubleDouble reduced = x - (rounded_log_of_two() * doublings);
  const auto [position, value] = exp_table().nearest(reduced.high);
  return {value + (value * expm1_near_zero(reduced - position)), doublings};
}

/// Below this size of x, e^x is inside the range of double-double arithmetic.
constexpr double moderate = 600;

DoubleDouble moderate_exp(double x) {
  const auto [value, exponent] = fast_exp(x);
  const double scale = power_of_two(exponent);
  return {value.high * scale, value.low * scale};
}

/// Subtracting 1 magnifies the error of exp by at most 2^7 + 1, to less than 2^-73.
DoubleDouble fast_expm1(double x) {
  return std::abs(x) <= 0x1p-7 ? expm1_near_zero(x) : moderate_exp(x) - 1;
}

/// The quotient is less sensitive than its numerator, so the error is that of expm1.
DoubleDouble fast_tanh(double x) {
  const DoubleDouble growth = fast_expm1(2 * std::abs(x));
  const DoubleDouble value = growth / (growth + 2);
  return x < 0 ? -value : value;
}

/// As k log 2 + log c + 2 artanh((m - c) / (m + c)), where x = 2^k m and c is in the table. The
/// ratio is below 2^-7.5, so the polynomial leaves out 2^-94 and sums 2^-47 in binary64. The three
/// parts cancel by less than three bits, and the error is below 2^-90.
DoubleDouble fast_log(DoubleDouble x) {
  static constexpr DoubleDouble two = 2;
  static constexpr std::array coefficients{two, two / 3, two / 5, two / 7, two / 9, two / 11};
  int doublings = 0;
  if (std::frexp(x.high, &doublings) < 0.75) {
    --doublings;
  }
  const double scale = power_of_two(-doublings);
  const DoubleDouble reduced{x.high * scale, x.low * scale};
  const auto [position, value] = log_table().nearest(reduced.high);
  const DoubleDouble ratio = (reduced - position) / (reduced + position);
  const DoubleDouble rest = ratio * polynomial(coefficients, 3, ratio * ratio);
  return (rounded_log_of_two() * doublings) + (value + rest);
}

/// The sine of the angle that is `further` quadrants on. Each polynomial leaves out 2^-86 and sums
/// 2^-32 in binary64, so with the reduction the error is below 2^-73.9.
DoubleDouble fast_sine(const FastAngle& angle, int further) {
  static constexpr auto sine_coefficients = inverse_factorials<12>(1, 2);
  static constexpr auto cosine_coefficients = inverse_factorials<12>(0, 2);
  const int quadrant = (angle.quadrant + further) % 4;
  const DoubleDouble x = angle.rest;
  const DoubleDouble value = quadrant % 2 == 0 ? x * polynomial(sine_coefficients, 6, -x * x)
                                               : polynomial(cosine_coefficients, 6, -x * x);
  return quadrant < 2 ? value : -value;
}

std::optional<Approximation> approximate_circular(scalar::Function function, double x) {
  const auto angle = fast_reduce_angle(x);
  if (!angle) {
    return std::nullopt;
  }
  if (function == scalar::Function::tan) {
    return Approximation{fast_sine(*angle, 0) / fast_sine(*angle, 1)};
  }
  return Approximation{fast_sine(*angle, function == scalar::Function::cos ? 1 : 0)};
}

/// Taylor's series about the nearest point of the table. It converges slowest at x = 8, where its
/// terms fall as 2^-n / (n + 1)!. There it leaves out 2^-83 and sums 2^-26 in binary64. The change
/// from the table's value is at most 1.1 times the result, so the error is below 2^-74.
std::optional<Approximation> approximate_error_function(scalar::Function function, double x) {
  if (std::abs(x) > ErfTable::end) {
    return std::nullopt;
  }
  const auto [position, expansion] = erf_table().nearest(std::abs(x));
  const double offset = std::abs(x) - position;
  const DoubleDouble rise = offset * polynomial(expansion.slope, 8, offset);
  if (function == scalar::Function::erfc) {
    const DoubleDouble tail = expansion.erfc - rise;
    return Approximation{x < 0 ? 2 - tail : tail};
  }
  const DoubleDouble value = (1 - expansion.erfc) + rise;
  return Approximation{x < 0 ? -value : value};
}

// One step of Newton's method squares the estimate's error of 2^-46, which leaves less than 2^-90.

DoubleDouble cbrt(double x) {
  const double root = scalar::estimate(scalar::Function::cbrt, x);
  const DoubleDouble residual = x - (exact_product(root, root) * root);
  return exact_ordered_sum(root, root * (residual.high / (3 * x)));
}

DoubleDouble rsqrt(double x) {
  const double root = scalar::estimate(scalar::Function::rsqrt, x);
  const DoubleDouble residual = 1 - (exact_product(root, root) * x);
  return exact_ordered_sum(root, root * residual.high / 2);
}

/// The same step from a correctly rounded root leaves less than 2^-100.
DoubleDouble fast_sqrt(DoubleDouble x) {
  const double root = std::sqrt(x.high);
  return exact_ordered_sum(root, (x - exact_product(root, root)).high / (2 * root));
}

bool lies_within(double value, double limit) {
  return std::abs(value) < limit && std::abs(value) > 1 / limit;
}

std::optional<Approximation> fast_atan2(DoubleDouble y, DoubleDouble x) {
  const double estimate = std::atan2(y.high, x.high);
  const auto angle = fast_reduce_angle(estimate);
  if (!angle) {
    return std::nullopt;
  }
  // Turning the point back by the estimate leaves an angle so small that it equals its tangent.
  // The errors of sine and cosine enter as 2^-72.9 |sin cos|, which is below 2^-72.9 of the angle.
  const DoubleDouble sin = fast_sine(*angle, 0);
  const DoubleDouble cos = fast_sine(*angle, 1);
  const double rise = ((y * cos) - (x * sin)).high;
  const double run = (x.high * cos.high) + (y.high * sin.high);
  return Approximation{exact_ordered_sum(estimate, rise / run)};
}

/// The other leg of a right triangle whose hypotenuse is 1.
DoubleDouble other_leg(double x) { return fast_sqrt(exact_sum(1, -x) * exact_sum(1, x)); }

/// Both terms are positive, so the error is that of expm1.
DoubleDouble fast_sinh(double x) {
  const DoubleDouble growth = fast_expm1(std::abs(x));
  return (growth + (growth / (growth + 1))) * (x < 0 ? -0.5 : 0.5);
}

DoubleDouble fast_cosh(double x) {
  const DoubleDouble power = moderate_exp(std::abs(x));
  return (power + (1 / power)) * 0.5;
}

/// Each is the logarithm of a number whose relative error becomes its absolute one. That is 2^-98
/// where the result is above 2^-20, and 2^-99.9 for acosh, which is above 2^-26.
std::optional<Approximation> approximate_area(scalar::Function function, double x) {
  const double size = std::abs(x);
  if (size < 0x1p-20 || size > 0x1p400) {
    return std::nullopt;
  }
  const double sign = x < 0 ? -1 : 1;
  if (function == scalar::Function::atanh) {
    return Approximation{fast_log(exact_sum(1, size) / exact_sum(1, -size)) * (sign / 2)};
  }
  const DoubleDouble square = function == scalar::Function::asinh
                                  ? exact_product(x, x) + 1
                                  : exact_sum(x, -1) * exact_sum(x, 1);
  return Approximation{fast_log(size + fast_sqrt(square)) * sign};
}

}  // namespace

std::optional<FastAngle> fast_reduce_angle(double x) {
  constexpr double greatest_cancellation = 0x1p25;
  if (std::abs(x) > greatest_cancellation) {
    return std::nullopt;
  }
  const int quadrants = nearest_integer(x * (2 * std::numbers::inv_pi));
  const DoubleDouble rest = x - (rounded_half_pi() * quadrants);
  if (std::abs(x) > std::abs(rest.high) * greatest_cancellation) {
    return std::nullopt;
  }
  return FastAngle{quadrants & 3, rest};
}

bool is_fast_operand(const Format& format, double value) {
  return format.precision() <= formats::float64.precision() && lies_within(value, 0x1p900);
}

std::optional<Approximation> approximate(scalar::Function function, double x) {
  using enum scalar::Function;
  const bool is_moderate = std::abs(x) < moderate;
  switch (function) {
    case exp:
      return std::abs(x) < 0x1p20 ? std::optional{fast_exp(x)} : std::nullopt;
    case expm1:
      return is_moderate ? std::optional{Approximation{fast_expm1(x)}} : std::nullopt;
    case tanh:
      return std::abs(2 * x) < moderate ? std::optional{Approximation{fast_tanh(x)}} : std::nullopt;
    case logistic:
      return is_moderate ? std::optional{Approximation{1 / (1 + moderate_exp(-x))}} : std::nullopt;
    case log:
      return Approximation{fast_log(x)};
    case log1p:
      return Approximation{fast_log(exact_sum(1, x))};
    case sin:
    case cos:
    case tan:
      return approximate_circular(function, x);
    case erf:
    case erfc:
      return approximate_error_function(function, x);
    case cbrt:
      return Approximation{elementary::cbrt(x)};
    case rsqrt:
      return Approximation{elementary::rsqrt(x)};
    case asin:
      return fast_atan2(x, other_leg(x));
    case acos:
      return fast_atan2(other_leg(x), x);
    case sinh:
      return is_moderate ? std::optional{Approximation{fast_sinh(x)}} : std::nullopt;
    case cosh:
      return is_moderate ? std::optional{Approximation{fast_cosh(x)}} : std::nullopt;
    case asinh:
    case acosh:
    case atanh:
      return approximate_area(function, x);
  }
  std::unreachable();
}

std::optional<Approximation> approximate_power(double base, double exponent) {
  // The absolute error of the logarithm, here at most 2^(14 - 90), becomes the power's relative
  // one.
  const DoubleDouble logarithm = fast_log(base) * exponent;
  if (!lies_within(logarithm.high, 0x1p900) || std::abs(logarithm.high) >= 0x1p14) {
    return std::nullopt;
  }
  return fast_exp(logarithm);
}

std::optional<Approximation> approximate_atan2(double y, double x) {
  // These limits keep the angle, and its products with the coordinates, in range.
  if (!lies_within(y, 0x1p300) || !lies_within(x, 0x1p300)) {
    return std::nullopt;
  }
  return fast_atan2(y, x);
}

}  // namespace ulpscope::elementary
