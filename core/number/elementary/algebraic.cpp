#include "number/elementary/algebraic.hpp"

#include <algorithm>

#include "number/dyadic.hpp"

namespace ulpscope::elementary {
namespace {

/// Far beyond the exponents of every format, and far within those of an `int`.
constexpr int exponent_limit_bits = Format::max_exponent_bits + 3;

/// The value of a word, with an odd significand.
template <class Integer>
Dyadic<Integer> decode_odd(const Format& format, const Word& word) {
  auto value = decode<Integer>(format, word);
  const int zeros = trailing_zeros(value.significand);
  value.significand >>= zeros;
  value.exponent += zeros;
  return value;
}

/// The square root of a number with an odd significand, if that root is rational.
template <class Integer>
std::optional<Dyadic<Integer>> exact_square_root(const Dyadic<Integer>& value) {
  // Every odd square is 1 modulo 8, which spares most of the searches.
  if (value.exponent % 2 != 0 || (value.significand & 7) != 1) {
    return std::nullopt;
  }
  const Integer root = integer_root(value.significand, 2);
  if (root * root != value.significand) {
    return std::nullopt;
  }
  return Dyadic<Integer>{value.negative, root, value.exponent / 2};
}

template <class Integer>
std::optional<Dyadic<Integer>> short_power(Dyadic<Integer> base, Dyadic<Integer> exponent,
                                           int precision) {
  // With n odd, x^(n / 2^k) is rational only if x has a rational 2^k-th root. Any x but 1 runs out
  // of square roots within twenty steps.
  for (; exponent.exponent < 0; ++exponent.exponent) {
    const auto root = exact_square_root(base);
    if (!root) {
      return std::nullopt;
    }
    base = *root;
  }
  if (exponent.leading_exponent() >= exponent_limit_bits) {
    return std::nullopt;
  }
  const auto count = static_cast<int>(exponent.significand << exponent.exponent);

  // An odd m > 1 of w bits has no dyadic reciprocal, and m^n has more than w n / 2 bits.
  const std::int64_t width = std::int64_t{bit_width(base.significand)} * count;
  if (base.significand != 1 && (exponent.negative || width > 2 * (precision + 1))) {
    return std::nullopt;
  }
  constexpr std::int64_t limit = std::int64_t{1} << exponent_limit_bits;
  const std::int64_t scale = std::int64_t{base.exponent} * (exponent.negative ? -count : count);
  return Dyadic<Integer>{false, integer_power(base.significand, count),
                         static_cast<int>(std::clamp(scale, -limit, limit))};
}

}  // namespace

Parity parity(const Format& format, const Word& word) {
  const int last_place = with_integer_for(format.precision(), [&]<class Integer> {
    return decode_odd<Integer>(format, word).exponent;
  });
  if (last_place < 0) {
    return Parity::fractional;
  }
  return last_place == 0 ? Parity::odd : Parity::even;
}

Rounded cube_root(const Format& format, const Word& operand, Rounding rounding) {
  const auto value = decode<BigInteger>(format, operand);
  // The root needs two bits more than the format has, and the exponent must divide by three.
  int shift = 3 * (format.precision() + 2);
  shift += value.exponent % 3;
  const BigInteger scaled = value.significand << shift;
  const BigInteger root = integer_root(scaled, 3);
  const Dyadic<BigInteger> result{value.negative, with_sticky(root, root * root * root != scaled),
                                  (value.exponent - shift) / 3};
  return round(format, result, rounding);
}

Rounded reciprocal_square_root(const Format& format, const Word& operand, Rounding rounding) {
  const auto value = decode<BigInteger>(format, operand);
  int shift = (2 * (format.precision() + 2)) + bit_width(value.significand);
  shift += (value.exponent + shift) & 1;
  // Rounding the quotient down first does not change the integer part of its root.
  const BigInteger unit = BigInteger{1} << shift;
  const BigInteger root = integer_root(unit / value.significand, 2);
  const bool inexact = root * root * value.significand != unit;
  const Dyadic<BigInteger> result{false, with_sticky(root, inexact), -(value.exponent + shift) / 2};
  return round(format, result, rounding);
}

std::optional<Rounded> exact_power(const Format& format, bool negative, const Word& base,
                                   const Word& exponent, Rounding rounding) {
  return with_integer_for(format.precision(), [&]<class Integer> -> std::optional<Rounded> {
    auto value = short_power(decode_odd<Integer>(format, base),
                             decode_odd<Integer>(format, exponent), format.precision());
    if (!value) {
      return std::nullopt;
    }
    value->negative = negative;
    return round(format, *value, rounding);
  });
}

Rounded round_short_of_quotient(const Format& format, const Word& y, const Word& x,
                                Rounding rounding) {
  const auto dividend = decode<BigInteger>(format, y);
  const auto divisor = decode<BigInteger>(format, x);
  // The shifted dividend is below 2^(2 precision + 3), so the number falls short by less than one
  // of its units, and lies strictly between `below` and the next integer.
  const int shift = (2 * format.precision()) + 3 - bit_width(dividend.significand);
  const BigInteger below = ((dividend.significand << shift) - 1) / divisor.significand;
  const Dyadic<BigInteger> result{dividend.negative != divisor.negative, with_sticky(below, true),
                                  dividend.exponent - divisor.exponent - shift};
  return round(format, result, rounding);
}

}  // namespace ulpscope::elementary
