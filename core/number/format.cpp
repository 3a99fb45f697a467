#include "number/format.hpp"

#include <utility>

namespace ulpscope {
namespace {

constexpr auto format_table = std::to_array<NamedFormat>({
    {"float256", Format::standard(19, 236)},
    {"float128", formats::float128},
    {"float64", formats::float64},
    {"float32", formats::float32},
    {"tf32", Format::standard(8, 10)},
    {"float16", formats::float16},
    {"bfloat16", formats::bfloat16},
    {"float8_e4m3fn", Format::standard(4, 3, Encoding::finite_max_nan)},
    {"float8_e5m2", Format::standard(5, 2)},
    {"float8_e4m3", Format::standard(4, 3)},
    {"float8_e3m4", Format::standard(3, 4)},
    {"float8_e4m3fnuz", {4, 3, 8, Encoding::finite_unsigned_zero}},
    {"float8_e4m3b11fnuz", {4, 3, 11, Encoding::finite_unsigned_zero}},
    {"float8_e5m2fnuz", {5, 2, 16, Encoding::finite_unsigned_zero}},
    {"float6_e2m3fn", Format::standard(2, 3, Encoding::finite)},
    {"float6_e3m2fn", Format::standard(3, 2, Encoding::finite)},
    {"float4_e2m1fn", Format::standard(2, 1, Encoding::finite)},
});

}  // namespace

Word Format::zero(bool negative) const {
  return Word{}.with_bit(width() - 1, negative && has_negative_zero());
}

Word Format::one(bool negative) const {
  return (Word{static_cast<std::uint64_t>(bias)} << fraction_bits).with_bit(width() - 1, negative);
}

Word Format::largest(bool negative) const {
  const Word ones = Word::ones(width() - 1).with_bit(width() - 1, negative);
  switch (encoding) {
    case Encoding::ieee:
      return ones.with_bit(fraction_bits, false);
    case Encoding::finite_max_nan:
      return ones.with_bit(0, false);
    case Encoding::finite_unsigned_zero:
    case Encoding::finite:
      return ones;
  }
  std::unreachable();
}

Word Format::default_nan() const {
  switch (encoding) {
    case Encoding::ieee:
      return beyond(false).with_bit(fraction_bits - 1);
    case Encoding::finite_max_nan:
    case Encoding::finite_unsigned_zero:
      return beyond(false);
    case Encoding::finite:
      return zero();
  }
  std::unreachable();
}

Word Format::beyond(bool negative) const {
  switch (encoding) {
    case Encoding::ieee:
      return (Word::ones(exponent_bits) << fraction_bits).with_bit(width() - 1, negative);
    case Encoding::finite_max_nan:
      return Word::ones(width() - 1).with_bit(width() - 1, negative);
    case Encoding::finite_unsigned_zero:
      return Word{}.with_bit(width() - 1);
    case Encoding::finite:
      return largest(negative);
  }
  std::unreachable();
}

int Format::exponent_field(const Word& word) const {
  // The field spans at most two limbs.
  const auto limb = static_cast<std::size_t>(fraction_bits / Word::limb_width);
  const int shift = fraction_bits % Word::limb_width;
  std::uint64_t bits = word.limbs()[limb] >> shift;
  if (shift + exponent_bits > Word::limb_width) {
    bits |= word.limbs()[limb + 1] << (Word::limb_width - shift);
  }
  return static_cast<int>(bits & ((std::uint64_t{1} << exponent_bits) - 1));
}

int Format::leading_exponent(const Word& word) const {
  const int field = exponent_field(word);
  return field != 0 ? field - bias
                    : least_exponent() + (word & Word::ones(fraction_bits)).bit_width() - 1;
}

Category Format::category(const Word& word) const {
  const int field = exponent_field(word);
  if (field != 0 && field != (1 << exponent_bits) - 1) {
    return Category::normal;
  }
  const Word fraction_mask = Word::ones(fraction_bits);
  const Word fraction = word & fraction_mask;
  if (field == 0) {
    if (!fraction.is_zero()) {
      return Category::subnormal;
    }
    return sign(word) && !has_negative_zero() ? Category::quiet_nan : Category::zero;
  }
  if (encoding == Encoding::ieee) {
    if (fraction.is_zero()) {
      return Category::infinity;
    }
    return word.bit(fraction_bits - 1) ? Category::quiet_nan : Category::signalling_nan;
  }
  const bool is_max_nan = encoding == Encoding::finite_max_nan && fraction == fraction_mask;
  return is_max_nan ? Category::quiet_nan : Category::normal;
}

std::optional<std::string> format_fault(std::int64_t exponent_bits, std::int64_t fraction_bits,
                                        std::int64_t bias, Encoding encoding) {
  if (exponent_bits < 2 || exponent_bits > Format::max_exponent_bits) {
    return "a format has from 2 to " + std::to_string(Format::max_exponent_bits) +
           " exponent bits, not " + std::to_string(exponent_bits);
  }
  if (fraction_bits < 1) {
    return "a format has at least 1 fraction bit";
  }
  if (fraction_bits > Word::max_width - 1 - exponent_bits) {
    return "a format has at most " + std::to_string(Word::max_width) + " bits in all, not " +
           std::to_string(static_cast<std::uint64_t>(fraction_bits) + exponent_bits + 1);
  }
  // These bounds make 1 a normal number.
  const int top_field = Format::standard(static_cast<int>(exponent_bits), 1, encoding).top_field();
  if (bias < 1 || bias > top_field) {
    return "the bias of this format lies from 1 to " + std::to_string(top_field) + ", not at " +
           std::to_string(bias);
  }
  return std::nullopt;
}

std::span<const NamedFormat> named_formats() { return format_table; }

std::string to_text(const Format& format) {
  for (const auto& [name, named] : format_table) {
    if (named == format) {
      return std::string{name};
    }
  }
  std::string text =
      "e" + std::to_string(format.exponent_bits) + "m" + std::to_string(format.fraction_bits);
  if (format.bias != Format::standard(format.exponent_bits, format.fraction_bits).bias) {
    text += ",bias=" + std::to_string(format.bias);
  }
  // Alone, names such as "e4m3" mean the OCP formats, so below 9 bits the encoding is always said.
  if (format.encoding != Encoding::ieee || format.width() <= 8) {
    text += ",encoding=";
    text += encoding_names[std::to_underlying(format.encoding)];
  }
  return text;
}

}  // namespace ulpscope
