#include "number/cast.hpp"

#include <algorithm>
#include <bit>

#include "number/dyadic.hpp"

namespace ulpscope::scalar {
namespace {

Rounded cast_nan(const Format& from, const Format& to, const Word& nan) {
  if (!to.has_nan()) {
    return {to.zero(), Flags::invalid};
  }
  const Flags flags = from.category(nan) == Category::signalling_nan ? Flags::invalid : Flags::none;
  if (to.encoding != Encoding::ieee) {
    return {to.beyond(from.sign(nan)), flags};
  }
  // Payloads line up at the right, as integers. Hardware lines them up at the left.
  Word payload;
  if (from.encoding == Encoding::ieee) {
    payload = nan & Word::ones(from.fraction_bits - 1);
  }
  if (payload.bit_width() >= to.fraction_bits) {
    payload = Word{};
  }
  return {(to.default_nan() | payload).with_bit(to.width() - 1, from.sign(nan)), flags};
}

}  // namespace

Rounded cast(const Format& from, const Format& to, const Word& operand, Rounding rounding) {
  if (from.is_nan(operand)) {
    return cast_nan(from, to, operand);
  }
  if (from.is_infinite(operand)) {
    return {to.beyond(from.sign(operand)),
            to.has_infinity() ? Flags::none : Flags::overflow | Flags::inexact};
  }
  return with_integer_for(std::max(from.precision(), to.precision()), [&]<class Integer> {
    return round(to, decode<Integer>(from, operand), rounding);
  });
}

Rounded cast(const IntegerFormat& from, const Format& to, const Word& operand, Rounding rounding) {
  const Word magnitude = integer::absolute(from, operand);
  return with_integer_for(std::max(magnitude.bit_width(), to.precision()), [&]<class Integer> {
    const Dyadic<Integer> value{from.is_negative(operand), from_word<Integer>(magnitude), 0};
    return round(to, value, rounding);
  });
}

Rounded cast(const Format& from, const IntegerFormat& to, const Word& operand) {
  if (from.is_nan(operand)) {
    return {Word{}, Flags::invalid};
  }
  if (from.is_zero(operand)) {
    return {};
  }
  const bool negative = from.sign(operand);
  const Word greatest = Word::ones(to.is_signed ? to.width - 1 : to.width);
  const Word least = Word{}.with_bit(to.width - 1, to.is_signed);
  const Word& end = negative ? least : greatest;

  const auto value = decode<BigInteger>(from, operand);
  if (from.is_infinite(operand) || value.leading_exponent() >= to.width) {
    return {end, Flags::invalid};
  }
  const auto [count, inexact] = round_to_multiple(value, 0, Rounding::toward_zero);
  const Word magnitude = to_word(count);
  if (magnitude > end) {
    return {end, Flags::invalid};
  }
  return {negative ? integer::negate(to, magnitude) : magnitude,
          inexact ? Flags::inexact : Flags::none};
}

Word from_ratio(const Format& format, std::uint64_t numerator, std::uint64_t denominator) {
  const Dyadic<BigInteger> dividend{false, numerator, 0};
  return round_quotient(format, dividend, BigInteger{denominator}, Rounding::nearest_even).word;
}

Word from_double(const Format& format, double value) {
  const Word word{std::bit_cast<std::uint64_t>(value)};
  return cast(formats::float64, format, word, Rounding::nearest_even).word;
}

double to_double(const Format& format, const Word& word) {
  // A normal number that binary64 holds needs only its fields moved.
  constexpr Format wide = formats::float64;
  if (format.fraction_bits <= wide.fraction_bits && format.category(word) == Category::normal) {
    const int field = format.exponent_field(word) - format.bias + wide.bias;
    if (field >= 1 && field <= wide.top_field()) {
      const std::uint64_t fraction = word.low() << (wide.width() - format.fraction_bits);
      const auto magnitude =
          std::bit_cast<double>((static_cast<std::uint64_t>(field) << wide.fraction_bits) |
                                (fraction >> (wide.width() - wide.fraction_bits)));
      return format.sign(word) ? -magnitude : magnitude;
    }
  }
  return std::bit_cast<double>(
      cast(format, formats::float64, word, Rounding::nearest_even).word.low());
}

}  // namespace ulpscope::scalar
