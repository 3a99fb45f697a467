#include "number/elementary/settle.hpp"

#include <bit>
#include <cmath>

#include "number/dyadic.hpp"
#include "number/elementary/constants.hpp"
#include "number/elementary/enclosure.hpp"

namespace ulpscope::elementary {
namespace {

/// If no breakpoint lies within the radius, the midpoint rounds as everything around it does.
template <class Integer>
std::optional<Rounded> settle_interval(const Format& format, const Dyadic<Integer>& midpoint,
                                       const Integer& radius, Rounding rounding) {
  const int gap_bits = bit_width(midpoint.significand) - (format.precision() + 1);
  if (gap_bits <= 0 || radius >= midpoint.significand) {
    return std::nullopt;
  }
  const Integer below = midpoint.significand - radius - 1;
  const Integer top = midpoint.significand + radius;
  if ((below >> gap_bits) != (top >> gap_bits)) {
    return std::nullopt;
  }
  return round(format, midpoint, rounding);
}

/// The value's high part is a normal number, and `error` is relative and at most 2^-40.
std::optional<Rounded> settle_within(const Format& format, const Approximation& approximation,
                                     double error, Rounding rounding) {
  constexpr int extra_bits = 40;
  constexpr auto significand_limit = static_cast<double>(SmallInteger{1} << (53 + extra_bits));
  const auto [high, low] = approximation.value;
  auto midpoint = decode<SmallInteger>(formats::float64, Word{std::bit_cast<std::uint64_t>(high)});
  midpoint.significand <<= extra_bits;
  midpoint.exponent -= extra_bits;
  if (low != 0) {
    const double units = std::ldexp(midpoint.negative ? -low : low, -midpoint.exponent);
    // A negative correction wraps around, and so subtracts.
    midpoint.significand += static_cast<SmallInteger>(static_cast<std::int64_t>(units));
  }
  midpoint.exponent += approximation.exponent;
  // One unit is for truncating `units`, and one for measuring the error from the midpoint.
  const SmallInteger radius = static_cast<std::uint64_t>(error * significand_limit) + 2;
  return settle_interval(format, midpoint, radius, rounding);
}

template <class Integer>
Rounded round_nudged(const Format& format, const Dyadic<Integer>& anchor, Side side,
                     Rounding rounding) {
  // With this many bits, one unit to either side falls short of the next breakpoint.
  const int shift = format.precision() + 3 - bit_width(anchor.significand);
  const Integer widened = anchor.significand << shift;
  const Integer nudged = side == Side::toward_zero ? widened - 1 : widened + 1;
  return round(format, Dyadic<Integer>{anchor.negative, nudged, anchor.exponent - shift}, rounding);
}

/// Ziv's strategy. `enclose_at(precision)` gives a ball around the true value.
template <class Enclose>
Rounded refine_until_settled(const Format& format, Rounding rounding, Enclose enclose_at) {
  // Reducing the argument of exp can cost 22 bits and summing a series 10, so with these the first
  // try seldom fails.
  constexpr int guard_bits = 48;
  for (int precision = format.precision() + guard_bits;; precision *= 2) {
    const Ball value = enclose_at(precision);
    if (const auto result = settle_interval(format, value.midpoint(), value.radius(), rounding)) {
      return *result;
    }
  }
}

Dyadic<BigInteger> decode_magnitude(const Format& format, const Word& word) {
  auto value = decode<BigInteger>(format, word);
  value.negative = false;
  return value;
}

}  // namespace

Rounded round_beside(const Format& format, const Word& word, Side side, Rounding rounding) {
  return with_integer_for(format.precision(), [&]<class Integer> {
    return round_nudged(format, decode<Integer>(format, word), side, rounding);
  });
}

Rounded round_beside_power(const Format& format, bool negative, int exponent, Side side,
                           Rounding rounding) {
  return with_integer_for(format.precision(), [&]<class Integer> {
    return round_nudged(format, Dyadic<Integer>{negative, 1, exponent}, side, rounding);
  });
}

std::optional<Rounded> settle(const Format& format, double estimate, Rounding rounding) {
  if (!std::isnormal(estimate)) {
    return std::nullopt;
  }
  // The bound is relative to the true value, which may be a little the larger of the two.
  constexpr double error = scalar::estimate_error * (1 + (2 * scalar::estimate_error));
  return settle_within(format, {estimate}, error, rounding);
}

std::optional<Rounded> settle(const Format& format, const Approximation& value, Rounding rounding) {
  if (!std::isnormal(value.value.high)) {
    return std::nullopt;
  }
  return settle_within(format, value, Approximation::error, rounding);
}

Rounded refine(scalar::Function function, const Format& format, const Word& operand,
               Rounding rounding) {
  const auto x = decode<BigInteger>(format, operand);
  return refine_until_settled(format, rounding,
                              [&](int precision) { return enclose(function, {x, precision}); });
}

Rounded refine_power(const Format& format, bool negative, const Word& base, const Word& exponent,
                     Rounding rounding) {
  const auto x = decode_magnitude(format, base);
  const auto y = decode<BigInteger>(format, exponent);
  return refine_until_settled(format, rounding, [&](int precision) {
    const Ball magnitude = exp(Ball{y, precision} * log(Ball{x, precision}));
    return negative ? -magnitude : magnitude;
  });
}

Rounded refine_atan2(const Format& format, const Word& y, const Word& x, Rounding rounding) {
  const auto rise = decode_magnitude(format, y);
  const auto run = decode_magnitude(format, x);
  return refine_until_settled(format, rounding, [&](int precision) {
    const Ball acute = atan(Ball{rise, precision} / Ball{run, precision});
    const Ball angle = format.sign(x) ? (2 * half_pi(precision)) - acute : acute;
    return format.sign(y) ? -angle : angle;
  });
}

Rounded refine_eighths_of_turn(const Format& format, int eighths, Rounding rounding) {
  return refine_until_settled(
      format, rounding, [&](int precision) { return (eighths * half_pi(precision)).scaled(-1); });
}

}  // namespace ulpscope::elementary
