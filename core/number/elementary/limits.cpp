#include "number/elementary/limits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "number/cast.hpp"
#include "number/elementary/settle.hpp"
#include "number/scalar.hpp"

namespace ulpscope::elementary {
namespace {

using scalar::Function;

Rounded pole(const Format& format, bool negative) {
  return {format.beyond(negative), Flags::divide_by_zero};
}

Rounded at_zero(Function function, const Format& format, const Word& zero, Rounding rounding) {
  switch (function) {
    case Function::exp:
    case Function::cos:
    case Function::erfc:
    case Function::cosh:
      return {format.one()};
    case Function::acos:
      return refine_eighths_of_turn(format, 2, rounding);
    case Function::acosh:
      return scalar::invalid(format);
    case Function::logistic:
      return {scalar::from_ratio(format, 1, 2)};
    case Function::log:
      return pole(format, true);
    case Function::rsqrt:
      return pole(format, format.sign(zero));
    case Function::sin:
    case Function::tan:
    case Function::tanh:
    case Function::erf:
    case Function::expm1:
    case Function::log1p:
    case Function::cbrt:
    case Function::asin:
    case Function::sinh:
    case Function::asinh:
    case Function::atanh:
      return {zero};
  }
  std::unreachable();
}

Rounded at_infinity(Function function, const Format& format, const Word& infinity,
                    Rounding rounding) {
  const bool negative = format.sign(infinity);
  switch (function) {
    case Function::exp:
      return {negative ? format.zero() : infinity};
    case Function::expm1:
      return {negative ? format.one(true) : infinity};
    case Function::logistic:
      return {negative ? format.zero() : format.one()};
    case Function::log:
    case Function::log1p:
    case Function::acosh:
      return negative ? scalar::invalid(format) : Rounded{infinity};
    case Function::rsqrt:
      return negative ? scalar::invalid(format) : Rounded{format.zero()};
    case Function::sin:
    case Function::cos:
    case Function::tan:
    case Function::asin:
    case Function::acos:
    case Function::atanh:
      return scalar::invalid(format);
    case Function::tanh:
    case Function::erf:
      return {format.one(negative)};
    case Function::erfc:
      // With the greatest bias, 2 overflows.
      return negative ? scalar::add(format, format.one(), format.one(), rounding)
                      : Rounded{format.zero()};
    case Function::cbrt:
    case Function::sinh:
    case Function::asinh:
      return {infinity};
    case Function::cosh:
      return {scalar::absolute(format, infinity)};
  }
  std::unreachable();
}

/// Of asin, acos and atanh, at either end of their domain or past it.
Rounded from_one_on(Function function, const Format& format, const Word& operand,
                    Rounding rounding) {
  const bool negative = format.sign(operand);
  if (operand != format.one(negative)) {
    return scalar::invalid(format);
  }
  if (function == Function::atanh) {
    return pole(format, negative);
  }
  if (function == Function::asin) {
    return refine_eighths_of_turn(format, negative ? -2 : 2, rounding);
  }
  return negative ? refine_eighths_of_turn(format, 4, rounding) : Rounded{format.zero()};
}

constexpr Side side(bool away) { return away ? Side::away_from_zero : Side::toward_zero; }

/// Near zero each function is a constant or its operand, times 1 + d. The first term of d gives the
/// side, and |d| is below 1.2 |x|, or below x² where the function is odd or even.
std::optional<Rounded> round_near_zero(Function function, const Format& format, const Word& operand,
                                       double x, Rounding rounding) {
  constexpr std::array symmetric{Function::sin,  Function::cos,   Function::tan,
                                 Function::asin, Function::sinh,  Function::cosh,
                                 Function::tanh, Function::asinh, Function::atanh};
  const bool is_symmetric = std::ranges::contains(symmetric, function);
  if ((is_symmetric ? x * x : std::abs(x)) >= std::ldexp(1.0, -(format.precision() + 2))) {
    return std::nullopt;
  }
  const bool negative = format.sign(operand);
  switch (function) {
    case Function::exp:
      return round_beside(format, format.one(), side(!negative), rounding);
    case Function::erfc:
      return round_beside(format, format.one(), side(negative), rounding);
    case Function::cos:
      return round_beside(format, format.one(), Side::toward_zero, rounding);
    case Function::cosh:
      return round_beside(format, format.one(), Side::away_from_zero, rounding);
    case Function::logistic:
      return round_beside_power(format, false, -1, side(!negative), rounding);
    case Function::expm1:
      return round_beside(format, operand, side(!negative), rounding);
    case Function::log1p:
      return round_beside(format, operand, side(negative), rounding);
    case Function::sin:
    case Function::tanh:
    case Function::asinh:
      return round_beside(format, operand, Side::toward_zero, rounding);
    case Function::tan:
    case Function::asin:
    case Function::sinh:
    case Function::atanh:
      return round_beside(format, operand, Side::away_from_zero, rounding);
    case Function::log:
    case Function::erf:
    case Function::cbrt:
    case Function::rsqrt:
    case Function::acos:
    case Function::acosh:
      return std::nullopt;
  }
  std::unreachable();
}

/// How a function behaves far from zero, on one side.
struct Tail {
  enum class Limit : std::uint8_t { none, infinity, zero, one, minus_one, two };

  Limit limit = Limit::none;
  /// The function is within 2 e^-rate of a finite limit, and nearer to zero than any but zero
  /// itself. If the limit is infinite, its size is above e^rate - 1.
  double rate = 0;
};

Tail tail(Function function, double x) {
  using enum Tail::Limit;
  const bool negative = x < 0;
  switch (function) {
    case Function::exp:
      return {negative ? zero : infinity, std::abs(x)};
    case Function::expm1:
      return {negative ? minus_one : infinity, std::abs(x)};
    case Function::logistic:
      return {negative ? zero : one, std::abs(x)};
    case Function::tanh:
      return {negative ? minus_one : one, 2 * std::abs(x)};
    case Function::erf:
      return {negative ? minus_one : one, x * x};
    case Function::erfc:
      return {negative ? two : zero, x * x};
    case Function::sinh:
    case Function::cosh:
      return {infinity, std::abs(x) - 1};
    case Function::log:
    case Function::log1p:
    case Function::sin:
    case Function::cos:
    case Function::tan:
    case Function::cbrt:
    case Function::rsqrt:
    case Function::asin:
    case Function::acos:
    case Function::asinh:
    case Function::acosh:
    case Function::atanh:
      return {};
  }
  std::unreachable();
}

std::optional<Rounded> round_far_out(Function function, const Format& format, double x,
                                     Rounding rounding) {
  using enum Tail::Limit;
  const auto [limit, rate] = tail(function, x);
  // e^rate exceeds 2^bits, because log2(e) is above 1.44 by far more than x can be in error.
  const double bits = 1.44 * rate;
  if (limit == infinity && bits >= format.max_exponent() + 2) {
    return round_huge(format, function == Function::sinh && x < 0, rounding);
  }
  if (limit == zero && bits >= 2 - format.least_exponent()) {
    return round_vanishing(format, false, rounding);
  }
  if ((limit == one || limit == minus_one || limit == two) && bits >= format.precision() + 2) {
    return round_beside_power(format, limit == minus_one, limit == two ? 1 : 0, Side::toward_zero,
                              rounding);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Rounded> round_special(Function function, const Format& format, const Word& operand,
                                     Rounding rounding) {
  switch (format.category(operand)) {
    case Category::quiet_nan:
    case Category::signalling_nan:
      return scalar::propagate_nan(format, {operand});
    case Category::zero:
      return at_zero(function, format, operand, rounding);
    case Category::infinity:
      return at_infinity(function, format, operand, rounding);
    case Category::subnormal:
    case Category::normal:
      break;
  }
  if ((function == Function::log || function == Function::rsqrt) && format.sign(operand)) {
    return scalar::invalid(format);
  }
  const bool is_below_one = format.leading_exponent(operand) < 0;
  if (function == Function::acosh && (format.sign(operand) || is_below_one)) {
    return scalar::invalid(format);
  }
  if ((function == Function::asin || function == Function::acos || function == Function::atanh) &&
      !is_below_one) {
    return from_one_on(function, format, operand, rounding);
  }
  if ((function == Function::log || function == Function::acosh) && operand == format.one()) {
    return Rounded{format.zero()};
  }
  if (function == Function::log1p && format.sign(operand) && !is_below_one) {
    return operand == format.one(true) ? pole(format, true) : scalar::invalid(format);
  }
  return std::nullopt;
}

std::optional<Rounded> round_near_limit(Function function, const Format& format,
                                        const Word& operand, double x, Rounding rounding) {
  return std::abs(x) < 1 ? round_near_zero(function, format, operand, x, rounding)
                         : round_far_out(function, format, x, rounding);
}

}  // namespace ulpscope::elementary
