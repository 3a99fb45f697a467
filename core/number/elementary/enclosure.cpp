#include "number/elementary/enclosure.hpp"

#include <algorithm>
#include <utility>

#include "number/elementary/constants.hpp"
#include "number/elementary/series.hpp"

namespace ulpscope::elementary {
namespace {

/// For |x| <= 1/2.
Ball expm1_series(const Ball& x) {
  return sum_series(x, x, [](int n) { return Ratio{1, n + 1}; });
}

Ball expm1(const Ball& x) { return x.magnitude() <= -1 ? expm1_series(x) : exp(x) - 1; }

/// For |x| up to about 1/2, as 2 artanh(x / (2 + x)).
Ball log1p_series(const Ball& x) {
  const Ball ratio = x / (2 + x);
  return 2 * sum_odd_reciprocals(ratio, ratio * ratio);
}

Ball log1p(const Ball& x) { return x.magnitude() <= -1 ? log1p_series(x) : log(1 + x); }

Ball tanh(const Ball& x) {
  const Ball growth = expm1(2 * x);
  return growth / (growth + 2);
}

/// The angle quadrant × π/2 + rest, up to whole turns, where |rest| is at most about π/4.
struct ReducedAngle {
  int quadrant;
  Ball rest;
};

ReducedAngle reduce_angle(const Ball& x) {
  // An angle very near a multiple of π/2 can cancel every bit. The rest may become a divisor, so
  // it must be known to be clear of zero.
  constexpr int least_accuracy = 16;
  const int whole_bits = std::max(0, x.magnitude());
  for (int fraction_bits = x.precision();; fraction_bits *= 2) {
    const Ball quadrants = x * two_over_pi(whole_bits + fraction_bits);
    const BigInteger whole = quadrants.nearest_integer();
    const Ball fraction = quadrants - Ball{whole, quadrants.precision()};
    if (fraction.accuracy() >= least_accuracy) {
      // Boost takes the bits of a negative number as two's complement.
      return {static_cast<int>(whole & 3),
              fraction.with_precision(x.precision()) / two_over_pi(x.precision())};
    }
  }
}

/// The sine of the angle that is `further` quadrants on.
Ball sine(const ReducedAngle& angle, int further) {
  const int quadrant = (angle.quadrant + further) % 4;
  const Ball& x = angle.rest;
  const Ball value =
      quadrant % 2 == 0
          ? sum_series(x, -x * x, [](int n) { return Ratio{1, 2 * n * ((2 * n) + 1)}; })
          : sum_series(1, -x * x, [](int n) { return Ratio{1, 2 * n * ((2 * n) - 1)}; });
  return quadrant < 2 ? value : -value;
}

Ball tan(const Ball& x) {
  const ReducedAngle angle = reduce_angle(x);
  return sine(angle, 0) / sine(angle, 1);
}

/// The operand with log2(e^(x²)) more bits. That many cancel in the series for erf, and as many
/// again in 1 - erf x.
Ball with_bits_to_cancel(const Ball& x) {
  return x.with_precision(x.precision() + static_cast<int>((x * x).times(3, 2).nearest_integer()));
}

Ball erf(const Ball& operand) {
  // The terms may grow at first. But this is the series for e^(-t²) integrated, so by Taylor's
  // theorem what is left out never exceeds its own first term.
  const Ball x = with_bits_to_cancel(operand);
  const auto ratio = [](int n) { return Ratio{(2 * n) - 1, n * ((2 * n) + 1)}; };
  return sum_series(x, -x * x, ratio) * erf_scale(operand.precision());
}

Ball erfc(const Ball& x) {
  const Ball square = x * x;
  if (x.midpoint().negative || square.nearest_integer() < x.precision()) {
    return 1 - erf(with_bits_to_cancel(x));
  }
  // The asymptotic series diverges, but not before its terms fall to about e^(-x²), which here is
  // negligible. For x > 0 its error is below the first term left out.
  const Ball sum = sum_series(1, -1 / (2 * square), [](int n) { return Ratio{(2 * n) - 1, 1}; });
  return sum * exp(-square) * erf_scale(x.precision()) / (2 * x);
}

/// An odd function, from its half on which nothing cancels.
Ball odd(Ball (*of_positive)(const Ball&), const Ball& x) {
  return x.midpoint().negative ? -of_positive(-x) : of_positive(x);
}

/// Lining x up with 1 must drop none of its bits, since all the others may cancel.
Ball one_minus(const Ball& x) { return 1 - x.with_precision(x.precision() + 4); }

Ball asin(const Ball& x) { return atan(x / sqrt(one_minus(x) * one_minus(-x))); }

Ball acos(const Ball& x) { return 2 * atan(sqrt(one_minus(x) / one_minus(-x))); }

Ball sinh_of_positive(const Ball& x) {
  const Ball growth = expm1(x);
  return (growth + (growth / (growth + 1))).scaled(-1);
}

Ball cosh(const Ball& x) {
  const Ball power = exp(x);
  return (power + (1 / power)).scaled(-1);
}

Ball asinh_of_positive(const Ball& x) { return log1p(x + (x * x / (1 + sqrt(1 + (x * x))))); }

Ball acosh(const Ball& x) {
  const Ball excess = -one_minus(x);
  return log1p(excess + sqrt(excess * (x + 1)));
}

Ball atanh_of_positive(const Ball& x) { return log1p(2 * x / one_minus(x)).scaled(-1); }

}  // namespace

Ball exp(const Ball& x) {
  const Ball log_two = log_of_two(x.precision());
  const auto doublings = static_cast<int>((x / log_two).nearest_integer());
  return (1 + expm1_series(x - (doublings * log_two))).scaled(doublings);
}

Ball log(const Ball& x) {
  // This leaves a factor between about 3/4 and 3/2, so that nothing cancels when x is near 1.
  const int doublings = x.times(4, 3).magnitude() - 1;
  return log1p_series(x.scaled(-doublings) - 1) + (doublings * log_of_two(x.precision()));
}

Ball atan(const Ball& x) {
  // Each step halves the angle. After three it is below π/16, and its tangent below 1/5.
  constexpr int halvings = 3;
  Ball tangent = x;
  for (int step = 0; step < halvings; ++step) {
    tangent = tangent / (1 + sqrt(1 + (tangent * tangent)));
  }
  return sum_odd_reciprocals(tangent, -tangent * tangent).scaled(halvings);
}

Ball enclose(scalar::Function function, const Ball& x) {
  using enum scalar::Function;
  switch (function) {
    case exp:
      return elementary::exp(x);
    case log:
      return elementary::log(x);
    case sin:
      return sine(reduce_angle(x), 0);
    case cos:
      return sine(reduce_angle(x), 1);
    case tanh:
      return elementary::tanh(x);
    case erf:
      return elementary::erf(x);
    case expm1:
      return elementary::expm1(x);
    case log1p:
      return elementary::log1p(x);
    case tan:
      return elementary::tan(x);
    case erfc:
      return elementary::erfc(x);
    case logistic:
      return 1 / (1 + elementary::exp(-x));
    case asin:
      return elementary::asin(x);
    case acos:
      return elementary::acos(x);
    case sinh:
      return odd(sinh_of_positive, x);
    case cosh:
      return elementary::cosh(x);
    case asinh:
      return odd(asinh_of_positive, x);
    case acosh:
      return elementary::acosh(x);
    case atanh:
      return odd(atanh_of_positive, x);
    case cbrt:
    case rsqrt:
      break;  // Roots are found exactly, in integers.
  }
  std::unreachable();
}

}  // namespace ulpscope::elementary
