#include <bit>
#include <cmath>
#include <optional>

#include "number/cast.hpp"
#include "number/elementary.hpp"
#include "number/elementary/algebraic.hpp"
#include "number/elementary/fast.hpp"
#include "number/elementary/settle.hpp"
#include "number/scalar.hpp"

namespace ulpscope::scalar {
namespace {

using elementary::Parity;

/// An s with 2^(s - 1) <= |log x| < 2^(s + 2), for a finite positive x other than 1.
int logarithm_size(const Format& format, const Word& x) {
  const int leading = format.leading_exponent(x);
  if (leading == 0 || leading == -1) {
    // Here x - 1 is exact, and within a factor of two of log x.
    return format.leading_exponent(subtract(format, x, format.one(), Rounding::nearest_even).word);
  }
  const int whole_binades = leading > 0 ? leading : -leading - 1;
  return std::bit_width(static_cast<unsigned>(whole_binades)) - 1;
}

std::optional<Rounded> settle_in_binary64(const Format& format, bool negative, const Word& base,
                                          const Word& exponent, Rounding rounding) {
  const double x = to_double(format, base);
  const double y = to_double(format, exponent);
  if (!elementary::is_fast_operand(format, x) || !elementary::is_fast_operand(format, y)) {
    return std::nullopt;
  }
  const auto estimate = [&] { return negative ? -std::pow(x, y) : std::pow(x, y); };
  const auto approximate = [&] {
    auto approximation = elementary::approximate_power(x, y);
    if (approximation && negative) {
      approximation->value = -approximation->value;
    }
    return approximation;
  };
  return elementary::settle_quickly(format, rounding, estimate, approximate);
}

/// ±base^exponent for finite nonzero operands, where the base is positive and not 1.
Rounded finite_power(const Format& format, bool negative, const Word& base, const Word& exponent,
                     Rounding rounding) {
  if (const auto result = elementary::exact_power(format, negative, base, exponent, rounding)) {
    return *result;
  }
  if (const auto result = settle_in_binary64(format, negative, base, exponent, rounding)) {
    return *result;
  }
  // The power is e^z, with 2^(size - 1) <= |z| < 2^(size + 3).
  const int size = logarithm_size(format, base) + format.leading_exponent(exponent);
  const bool grows = (base > format.one()) != format.sign(exponent);
  if (size > Format::max_exponent_bits) {
    // e^(2^19) is above 2^756000, which is out of reach of every format, as is its reciprocal.
    return grows ? elementary::round_huge(format, negative, rounding)
                 : elementary::round_vanishing(format, negative, rounding);
  }
  if (size + 3 <= -(format.precision() + 2)) {
    const auto side = grows ? elementary::Side::away_from_zero : elementary::Side::toward_zero;
    return elementary::round_beside(format, format.one(negative), side, rounding);
  }
  return elementary::refine_power(format, negative, base, exponent, rounding);
}

}  // namespace

Rounded power(const Format& format, const Word& base, const Word& exponent, Rounding rounding) {
  const Word one = format.one();
  const auto nan = propagate_nan(format, {base, exponent});
  const bool is_signalling = nan && nan->flags != Flags::none;
  if (!is_signalling && (format.is_zero(exponent) || base == one)) {
    return {one};
  }
  if (nan) {
    return *nan;
  }

  const Word magnitude = absolute(format, base);
  const bool grows = (magnitude > one) != format.sign(exponent);
  if (format.is_infinite(exponent)) {
    if (magnitude == one) {
      return {one};
    }
    return {grows ? format.beyond(false) : format.zero()};
  }

  // Whether the exponent is odd, or whole at all, matters only to a negative base.
  const Parity parity = format.sign(base) ? elementary::parity(format, exponent) : Parity::even;
  const bool negative = parity == Parity::odd;
  if (format.is_zero(base) || format.is_infinite(base)) {
    if (!grows) {
      return {format.zero(negative)};
    }
    return {format.beyond(negative), format.is_zero(base) ? Flags::divide_by_zero : Flags::none};
  }
  if (parity == Parity::fractional) {
    return invalid(format);
  }
  if (magnitude == one) {
    return {format.one(negative)};
  }
  return finite_power(format, negative, magnitude, exponent, rounding);
}

}  // namespace ulpscope::scalar
