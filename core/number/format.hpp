#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "number/word.hpp"

namespace ulpscope {

/// How a format spends the words that IEEE 754 gives to infinities, NaNs and -0.
enum class Encoding : std::uint8_t {
  ieee,
  /// No infinity. The word of all ones, with either sign, is NaN.
  finite_max_nan,
  /// No infinity and no -0, whose word is the one NaN.
  finite_unsigned_zero,
  /// Every word is a number.
  finite,
};

/// Indexed by `Encoding`.
inline constexpr std::array<std::string_view, 4> encoding_names{"ieee", "finiteMaxNaN",
                                                                "finiteUnsignedZero", "finite"};

enum class Category : std::uint8_t { zero, subnormal, normal, infinity, quiet_nan, signalling_nan };

/// A binary floating-point format. A word is sign, exponent field and fraction field, from the top.
struct Format {
  static constexpr int max_exponent_bits = 19;

  int exponent_bits = 0;
  int fraction_bits = 0;
  int bias = 0;
  Encoding encoding = Encoding::ieee;

  /// The format with the usual bias, which puts 1 in the middle of the range.
  static constexpr Format standard(int exponent_bits, int fraction_bits,
                                   Encoding encoding = Encoding::ieee) {
    return {exponent_bits, fraction_bits, (1 << (exponent_bits - 1)) - 1, encoding};
  }

  [[nodiscard]] constexpr int width() const { return 1 + exponent_bits + fraction_bits; }
  [[nodiscard]] constexpr int precision() const { return fraction_bits + 1; }
  /// The largest exponent field of a finite number.
  [[nodiscard]] constexpr int top_field() const {
    return (1 << exponent_bits) - (has_infinity() ? 2 : 1);
  }
  /// The smallest normal number is 2^min_exponent.
  [[nodiscard]] constexpr int min_exponent() const { return 1 - bias; }
  /// The largest finite number is just below 2^(max_exponent + 1).
  [[nodiscard]] constexpr int max_exponent() const { return top_field() - bias; }
  /// The smallest subnormal number is 2^least_exponent.
  [[nodiscard]] constexpr int least_exponent() const { return min_exponent() - fraction_bits; }
  [[nodiscard]] constexpr bool has_infinity() const { return encoding == Encoding::ieee; }
  [[nodiscard]] constexpr bool has_nan() const { return encoding != Encoding::finite; }
  [[nodiscard]] constexpr bool has_negative_zero() const {
    return encoding != Encoding::finite_unsigned_zero;
  }

  /// Whether every number of the other format is one of this.
  [[nodiscard]] constexpr bool holds(const Format& other) const {
    const bool has_room =
        max_exponent() > other.max_exponent() ||
        (max_exponent() == other.max_exponent() && encoding != Encoding::finite_max_nan);
    return *this == other ||
           (has_room && fraction_bits >= other.fraction_bits &&
            least_exponent() <= other.least_exponent() && has_infinity() >= other.has_infinity() &&
            has_nan() >= other.has_nan() && has_negative_zero() >= other.has_negative_zero());
  }

  [[nodiscard]] Word zero(bool negative = false) const;
  [[nodiscard]] Word one(bool negative = false) const;
  [[nodiscard]] Word largest(bool negative = false) const;
  /// The result of an invalid operation. It is +0 in a format with no NaN.
  [[nodiscard]] Word default_nan() const;
  /// What stands where IEEE 754 gives an infinity: that, or else a NaN, or else the largest number.
  [[nodiscard]] Word beyond(bool negative) const;

  [[nodiscard]] Category category(const Word& word) const;
  [[nodiscard]] bool sign(const Word& word) const { return word.bit(width() - 1); }
  [[nodiscard]] int exponent_field(const Word& word) const;
  /// floor(log2 |x|) of a finite word that is not zero.
  [[nodiscard]] int leading_exponent(const Word& word) const;
  [[nodiscard]] bool is_zero(const Word& word) const { return category(word) == Category::zero; }
  [[nodiscard]] bool is_finite(const Word& word) const {
    return category(word) < Category::infinity;
  }
  [[nodiscard]] bool is_infinite(const Word& word) const {
    return category(word) == Category::infinity;
  }
  [[nodiscard]] bool is_nan(const Word& word) const { return category(word) > Category::infinity; }

  friend constexpr bool operator==(const Format&, const Format&) = default;
};

/// Why these numbers describe no format that ulpscope can run, or nothing if they describe one.
std::optional<std::string> format_fault(std::int64_t exponent_bits, std::int64_t fraction_bits,
                                        std::int64_t bias, Encoding encoding);

namespace formats {
inline constexpr Format float16 = Format::standard(5, 10);
inline constexpr Format bfloat16 = Format::standard(8, 7);
inline constexpr Format float32 = Format::standard(8, 23);
inline constexpr Format float64 = Format::standard(11, 52);
inline constexpr Format float128 = Format::standard(15, 112);
}  // namespace formats

struct NamedFormat {
  std::string_view name;
  Format format;
};

/// The formats that have names, widest first. The small ones carry their ml_dtypes names.
std::span<const NamedFormat> named_formats();

/// The format's name, or else a spelling such as "e6m12,bias=25" that is also a plan.
std::string to_text(const Format& format);

}  // namespace ulpscope
