// From decimal text to words.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "number/dyadic.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

/// The number 0.digits × 10^point. The digits neither begin nor end with 0, so zero has none.
struct Scanned {
  std::string digits;
  std::int64_t point = 0;
};

/// Takes off a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits{text.begin(), end};
  text.remove_prefix(digits.size());
  return digits;
}

bool equals_in_any_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, [](char found, char letter) {
    return found == letter || found == letter - 'a' + 'A';
  });
}

/// Reads all that follows the digits, which may be nothing.
std::optional<std::int64_t> scan_exponent(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (!text.starts_with('e') && !text.starts_with('E')) {
    return std::nullopt;
  }
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) {
    return std::nullopt;
  }
  // No text is long enough for its zeros to bring an exponent of this size back into range.
  constexpr std::int64_t ceiling = std::int64_t{1} << 56;
  const auto exponent = std::min(whole_number<std::int64_t>(digits).value_or(ceiling), ceiling);
  return negative ? -exponent : exponent;
}

std::optional<Scanned> scan(std::string_view text) {
  std::string digits{take_digits(text)};
  const auto whole_count = static_cast<std::int64_t>(digits.size());
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    digits += take_digits(text);
  }
  const auto exponent = scan_exponent(text);
  if (digits.empty() || !exponent) {
    return std::nullopt;
  }
  const std::size_t leading_zeros = digits.find_first_not_of('0');
  if (leading_zeros == std::string::npos) {
    return Scanned{};
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  digits.erase(0, leading_zeros);
  return Scanned{std::move(digits),
                 whole_count - static_cast<std::int64_t>(leading_zeros) + *exponent};
}

/// Halving the text keeps long ones from costing the square of their length.
BigInteger value_of(std::string_view digits) {
  if (digits.size() > std::numeric_limits<std::uint64_t>::digits10) {
    const std::size_t low_count = digits.size() / 2;
    const std::size_t high_count = digits.size() - low_count;
    const BigInteger scale = integer_power(BigInteger{10}, static_cast<int>(low_count));
    return (value_of(digits.substr(0, high_count)) * scale) + value_of(digits.substr(high_count));
  }
  return whole_number<std::uint64_t>(digits).value();
}

/// No word, tie or threshold of the format has more significant digits than this. Each is a number
/// of precision + 1 bits times a power of two, and a factor of 2 or 1/2 adds under 0.7 of a digit.
std::size_t decisive_digits(const Format& format) {
  const int factors = std::max(format.max_exponent() + 1, 2 - format.least_exponent());
  return (static_cast<std::size_t>(format.precision() + 1 + factors) * 7 / 10) + 1;
}

Rounded round_decimal(const Format& format, bool negative, Scanned value, Rounding rounding) {
  if (value.digits.empty()) {
    return {format.zero(negative)};
  }
  // A decimal place is worth more than three bits, so these are safely out of range.
  if (3 * (value.point - 1) > format.max_exponent()) {
    return overflow(format, negative, rounding);
  }
  if (const int vanishing = format.least_exponent() - 2; 3 * value.point < vanishing) {
    return round(format, Dyadic<BigInteger>{negative, 1, vanishing}, rounding);
  }
  // Further digits matter only in that they are not all zero.
  if (const std::size_t kept = decisive_digits(format); value.digits.size() > kept) {
    value.digits.resize(kept);
    value.digits += '1';
  }

  const int exponent = static_cast<int>(value.point) - static_cast<int>(value.digits.size());
  const BigInteger fives = integer_power(BigInteger{5}, std::abs(exponent));
  Dyadic<BigInteger> scaled{negative, value_of(value.digits), exponent};
  if (exponent < 0) {
    return round_quotient(format, scaled, fives, rounding);
  }
  scaled.significand *= fives;
  return round(format, scaled, rounding);
}

}  // namespace

std::optional<Rounded> parse_decimal(const Format& format, std::string_view text,
                                     Rounding rounding) {
  const bool negative = take_sign(text);
  if (auto value = scan(text)) {
    return round_decimal(format, negative, std::move(*value), rounding);
  }
  // What these become in a format that lacks them is for the cast to say.
  constexpr Format source = formats::float32;
  if (equals_in_any_case(text, "inf") || equals_in_any_case(text, "infinity")) {
    return scalar::cast(source, format, source.beyond(negative), rounding);
  }
  if (equals_in_any_case(text, "nan")) {
    const Word nan = source.default_nan().with_bit(source.width() - 1, negative);
    return scalar::cast(source, format, nan, rounding);
  }
  return std::nullopt;
}

}  // namespace ulpscope
