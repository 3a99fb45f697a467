// From words to decimal text.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <numbers>
#include <string>

#include "number/decimal.hpp"
#include "number/dyadic.hpp"

namespace ulpscope {
namespace {

constexpr double digits_per_bit = std::numbers::ln2 / std::numbers::ln10;

/// The positive number significand × 10^exponent.
struct Decimal {
  BigInteger significand;
  int exponent = 0;
};

/// Boost divides once for every few digits, which is slow for the 367,000 that a word can have.
/// Halving the number does the same work in multiplications.
std::string digits_of(const BigInteger& value) {
  constexpr int direct_bits = 2048;
  if (bit_width(value) <= direct_bits) {
    return value.str();
  }
  const auto low_count = static_cast<int>(bit_width(value) * digits_per_bit / 2);
  // 10^n is 5^n × 2^n, and the second factor needs only a shift.
  const BigInteger fives = integer_power(BigInteger{5}, low_count);
  const BigInteger high = (value >> low_count) / fives;
  const std::string low = digits_of(value - ((high * fives) << low_count));
  return digits_of(high) + std::string(static_cast<std::size_t>(low_count) - low.size(), '0') + low;
}

/// The layout of JavaScript's Number.prototype.toString.
std::string lay_out(const Decimal& value) {
  constexpr int most_whole_digits = 21;
  constexpr int most_leading_zeros = 5;
  std::string digits = digits_of(value.significand);
  const int point = static_cast<int>(digits.size()) + value.exponent;
  digits.erase(digits.find_last_not_of('0') + 1);

  if (point > most_whole_digits || point < -most_leading_zeros) {
    if (digits.size() > 1) {
      digits.insert(1, ".");
    }
    return digits + (point > 0 ? "e+" : "e") + std::to_string(point - 1);
  }
  const auto distance = static_cast<std::size_t>(std::abs(point));
  if (point <= 0) {
    return "0." + std::string(distance, '0') + digits;
  }
  if (distance < digits.size()) {
    return digits.insert(distance, ".");
  }
  return digits.append(distance - digits.size(), '0');
}

Decimal exact(const Format& format, const Word& word) {
  const auto value = decode<BigInteger>(format, word);
  if (value.exponent >= 0) {
    return {value.significand << value.exponent, 0};
  }
  return {value.significand * integer_power(BigInteger{5}, -value.exponent), value.exponent};
}

/// Converts counts of 2^binary_exponent to counts of 10^decimal_exponent, rounding down.
class Rescaler {
 public:
  Rescaler(int binary_exponent, int decimal_exponent) {
    (decimal_exponent < 0 ? numerator_ : denominator_) =
        integer_power(BigInteger{5}, std::abs(decimal_exponent));
    const int twos = binary_exponent - decimal_exponent;
    (twos > 0 ? numerator_ : denominator_) <<= std::abs(twos);
  }

  Multiple<BigInteger> operator()(const BigInteger& count) const {
    BigInteger quotient;
    BigInteger rest;
    divide_qr(count * numerator_, denominator_, quotient, rest);
    return {std::move(quotient), !rest.is_zero()};
  }

 private:
  BigInteger numerator_ = 1;
  BigInteger denominator_ = 1;
};

/// The multiples of 10^exponent that read back as a word: those above `below`, up to `last`.
struct Candidates {
  BigInteger below;
  BigInteger last;
  /// The word's own value in the same unit, rounded down.
  Multiple<BigInteger> value;
  int exponent = 0;
};

Candidates find_candidates(const Format& format, const Word& word) {
  const auto value = decode<BigInteger>(format, word);
  // The ties with the neighbours lie two quarters of the last place away, but only one below a
  // power of two where the spacing halves. They read back as this word if it is even. The same
  // rule keeps the largest word's text short of overflow, in every encoding.
  const BigInteger quarters = value.significand << 2;
  const bool spacing_halves =
      format.exponent_field(word) > 1 && trailing_zeros(value.significand) == format.fraction_bits;
  const bool owns_ties = !test_bit(value.significand, 0);

  // A unit of at most a tenth of a quarter ensures a candidate one digit shorter.
  const int exponent = static_cast<int>(std::floor((value.exponent - 2) * digits_per_bit)) - 1;
  const Rescaler rescale{value.exponent - 2, exponent};
  const auto lower = rescale(quarters - (spacing_halves ? 1 : 2));
  const auto upper = rescale(quarters + 2);
  return {lower.count - (owns_ties && !lower.inexact ? 1 : 0),
          upper.count - (!owns_ties && !upper.inexact ? 1 : 0), rescale(quarters), exponent};
}

Decimal shortest(const Format& format, const Word& word) {
  auto [below, last, value, exponent] = find_candidates(format, word);
  // Digits go while a candidate remains. The value's own last digit stays, since 10 is no shorter
  // than 8 and may be further away.
  unsigned dropped_digit = 0;
  while (value.count >= 10U && below / 10U < last / 10U) {
    value.inexact = value.inexact || dropped_digit != 0;
    dropped_digit = integer_modulus(value.count, 10U);
    value.count /= 10U;
    below /= 10U;
    last /= 10U;
    ++exponent;
  }
  if (dropped_digit > 5 || (dropped_digit == 5 && (value.inexact || test_bit(value.count, 0)))) {
    ++value.count;
  }
  ++below;
  return {std::clamp(value.count, below, last), exponent};
}

std::string to_text(const Format& format, const Word& word,
                    Decimal (*choose_digits)(const Format&, const Word&)) {
  if (format.is_nan(word)) {
    return "NaN";
  }
  const std::string sign = format.sign(word) ? "-" : "";
  if (format.is_infinite(word)) {
    return sign + "Infinity";
  }
  return sign + (format.is_zero(word) ? "0" : lay_out(choose_digits(format, word)));
}

}  // namespace

std::string shortest_decimal(const Format& format, const Word& word) {
  return to_text(format, word, shortest);
}

std::string exact_decimal(const Format& format, const Word& word) {
  return to_text(format, word, exact);
}

}  // namespace ulpscope
