#pragma once

// Finite numbers before rounding, and the one routine that rounds them.

#include <algorithm>
#include <cassert>
#include <utility>

#include "number/format.hpp"
#include "number/rounding.hpp"
#include "number/wide_integer.hpp"

namespace ulpscope {

/// The number ±significand × 2^exponent.
///
/// A number that is not of this form is held by a significand that is two or more bits longer than
/// the format's and has its last bit set (see `with_sticky`). That rounds as the number does.
template <class Integer>
struct Dyadic {
  bool negative = false;
  Integer significand = 0;
  int exponent = 0;

  /// floor(log2 |x|). The number must not be zero.
  [[nodiscard]] int leading_exponent() const { return exponent + bit_width(significand) - 1; }
};

/// Marks a truncated significand as standing for something a little larger, if `inexact`.
template <class Integer>
Integer with_sticky(const Integer& truncated, bool inexact) {
  return inexact ? Integer{truncated | 1} : truncated;
}

/// The exact value of a finite word.
template <class Integer>
Dyadic<Integer> decode(const Format& format, const Word& word) {
  const int field = format.exponent_field(word);
  const Integer hidden_bit = Integer{1} << format.fraction_bits;
  Integer significand = from_word<Integer>(word) & (hidden_bit - 1);
  if (field != 0) {
    significand |= hidden_bit;
  }
  return {format.sign(word), std::move(significand),
          std::max(field, 1) - format.bias - format.fraction_bits};
}

/// What rounding discards, as a share of the last place kept.
enum class Discarded : std::uint8_t { nothing, below_half, half, above_half };

constexpr bool rounds_away(Rounding rounding, bool negative, bool odd, Discarded discarded) {
  if (discarded == Discarded::nothing) {
    return false;
  }
  switch (rounding) {
    case Rounding::nearest_even:
      return discarded == Discarded::above_half || (discarded == Discarded::half && odd);
    case Rounding::nearest_away:
      return discarded >= Discarded::half;
    case Rounding::toward_zero:
      return false;
    case Rounding::away_from_zero:
      return true;
    case Rounding::toward_positive:
      return !negative;
    case Rounding::toward_negative:
      return negative;
  }
  std::unreachable();
}

template <class Integer>
struct Multiple {
  Integer count;
  bool inexact;
};

/// Rounds the magnitude of a nonzero number to a whole multiple of 2^exponent.
template <class Integer>
Multiple<Integer> round_to_multiple(const Dyadic<Integer>& value, int exponent, Rounding rounding) {
  const int dropped = exponent - value.exponent;
  if (dropped <= 0) {
    return {value.significand << -dropped, false};
  }
  const int width = bit_width(value.significand);
  const int zeros = trailing_zeros(value.significand);
  Discarded discarded = Discarded::below_half;
  if (zeros >= dropped) {
    discarded = Discarded::nothing;
  } else if (zeros == dropped - 1) {
    discarded = Discarded::half;
  } else if (dropped <= width && test_bit(value.significand, dropped - 1)) {
    discarded = Discarded::above_half;
  }
  Integer count = dropped < width ? Integer{value.significand >> dropped} : Integer{0};
  if (rounds_away(rounding, value.negative, test_bit(count, 0), discarded)) {
    ++count;
  }
  return {std::move(count), discarded != Discarded::nothing};
}

inline Rounded overflow(const Format& format, bool negative, Rounding rounding) {
  const bool passes = rounds_away(rounding, negative, false, Discarded::above_half);
  return {passes ? format.beyond(negative) : format.largest(negative),
          Flags::overflow | Flags::inexact};
}

/// Whether the number is below the normal range once rounded with no lower limit on the exponent.
template <class Integer>
bool is_tiny(const Format& format, const Dyadic<Integer>& value, Rounding rounding) {
  const int leading = value.leading_exponent();
  if (leading != format.min_exponent() - 1) {
    return leading < format.min_exponent();
  }
  const auto unlimited = round_to_multiple(value, leading - format.fraction_bits, rounding);
  return bit_width(unlimited.count) <= format.precision();
}

/// Rounds once, as IEEE 754 section 4.3 says, with tininess judged after rounding.
template <class Integer>
Rounded round(const Format& format, const Dyadic<Integer>& value, Rounding rounding) {
  if (value.significand == 0) {
    return {format.zero(value.negative)};
  }
  const int leading = value.leading_exponent();
  if (leading > format.max_exponent()) {
    return overflow(format, value.negative, rounding);
  }
  const int spacing = std::max(leading, format.min_exponent()) - format.fraction_bits;
  const auto [count, inexact] = round_to_multiple(value, spacing, rounding);

  // The hidden bit adds one to the exponent field, so this sum also covers subnormals and a carry.
  const auto binades = static_cast<unsigned>(spacing - format.least_exponent());
  const Word magnitude = to_word(Integer{(Integer{binades} << format.fraction_bits) + count});
  if (leading == format.max_exponent() && magnitude > format.largest()) {
    return overflow(format, value.negative, rounding);
  }
  Flags flags = Flags::none;
  if (inexact) {
    flags = is_tiny(format, value, rounding) ? Flags::inexact | Flags::underflow : Flags::inexact;
  }
  if (count == 0) {
    return {format.zero(value.negative), flags};
  }
  return {magnitude.with_bit(format.width() - 1, value.negative), flags};
}

/// Rounds ±(numerator / denominator) × 2^exponent once. The denominator is positive.
template <class Integer>
Rounded round_quotient(const Format& format, const Dyadic<Integer>& numerator,
                       const Integer& denominator, Rounding rounding) {
  assert(denominator > 0);
  const int quotient_bits = format.precision() + 2;
  const int shift =
      std::max(0, quotient_bits + bit_width(denominator) - bit_width(numerator.significand));
  const Integer scaled = numerator.significand << shift;
  const Integer quotient = scaled / denominator;
  const bool inexact = quotient * denominator != scaled;
  return round(format,
               Dyadic<Integer>{numerator.negative, with_sticky(quotient, inexact),
                               numerator.exponent - shift},
               rounding);
}

/// Calls `function.operator()<Integer>()` with the cheapest integer type that holds a product of
/// two significands of `precision` bits, four guard bits and a carry.
template <class Function>
auto with_integer_for(int precision, Function function) {
  constexpr int small_precision = 61;
  return precision <= small_precision ? function.template operator()<SmallInteger>()
                                      : function.template operator()<BigInteger>();
}

}  // namespace ulpscope
