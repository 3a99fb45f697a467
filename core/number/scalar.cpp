#include "number/scalar.hpp"

#include <algorithm>
#include <utility>

#include "number/dyadic.hpp"

namespace ulpscope::scalar {
namespace {

template <class Integer>
Dyadic<Integer> exact_product(const Format& format, const Word& lhs, const Word& rhs) {
  const auto left = decode<Integer>(format, lhs);
  const auto right = decode<Integer>(format, rhs);
  return {left.negative != right.negative, left.significand * right.significand,
          left.exponent + right.exponent};
}

/// The significand of a nonzero `value` in units of 2^exponent, with a sticky last bit.
template <class Integer>
Integer align(const Dyadic<Integer>& value, int exponent) {
  const auto [count, inexact] = round_to_multiple(value, exponent, Rounding::toward_zero);
  return with_sticky(count, inexact);
}

/// Rounds the sum of two numbers whose significands are no longer than a product's.
template <class Integer>
Rounded round_sum(const Format& format, const Dyadic<Integer>& lhs, const Dyadic<Integer>& rhs,
                  Rounding rounding) {
  const bool cancels_to_negative = rounding == Rounding::toward_negative;
  if (lhs.significand == 0 && rhs.significand == 0) {
    return {format.zero(lhs.negative == rhs.negative ? lhs.negative : cancels_to_negative)};
  }
  if (lhs.significand == 0 || rhs.significand == 0) {
    return round(format, lhs.significand == 0 ? rhs : lhs, rounding);
  }
  // An operand loses bits in this window only if it is so much the smaller that at most one
  // leading bit cancels, which leaves the sticky bit well below the last place of the result.
  const int window = (2 * format.precision()) + 4;
  const int exponent = std::max(lhs.leading_exponent(), rhs.leading_exponent()) + 1 - window;
  const Integer left = align(lhs, exponent);
  const Integer right = align(rhs, exponent);
  if (lhs.negative == rhs.negative) {
    return round(format, Dyadic<Integer>{lhs.negative, left + right, exponent}, rounding);
  }
  if (left == right) {
    return {format.zero(cancels_to_negative)};
  }
  return round(format,
               left > right ? Dyadic<Integer>{lhs.negative, left - right, exponent}
                            : Dyadic<Integer>{rhs.negative, right - left, exponent},
               rounding);
}

/// (value × 2^shift) mod modulus. The shift can be half a million, so it is taken by squaring.
template <class Integer>
Integer shifted_modulo(const Integer& value, int shift, const Integer& modulus) {
  Integer result = value % modulus;
  for (Integer power = 2; shift > 0; shift /= 2) {
    if (shift % 2 == 1) {
      result = result * power % modulus;
    }
    power = power * power % modulus;
  }
  return result;
}

bool is_zero_times_infinity(const Format& format, const Word& lhs, const Word& rhs) {
  return (format.is_zero(lhs) && format.is_infinite(rhs)) ||
         (format.is_infinite(lhs) && format.is_zero(rhs));
}

/// Whether `lhs` is above `rhs`, counting -0 as below +0. Neither is a NaN.
bool is_above(const Format& format, const Word& lhs, const Word& rhs) {
  if (format.sign(lhs) != format.sign(rhs)) {
    return format.sign(rhs);
  }
  return format.sign(lhs) ? lhs < rhs : lhs > rhs;
}

}  // namespace

std::optional<Rounded> propagate_nan(const Format& format, std::initializer_list<Word> operands) {
  std::optional<Rounded> result;
  for (const Word& operand : operands) {
    const Category category = format.category(operand);
    if (category == Category::signalling_nan) {
      return Rounded{operand.with_bit(format.fraction_bits - 1), Flags::invalid};
    }
    if (category == Category::quiet_nan && !result) {
      result = Rounded{operand};
    }
  }
  return result;
}

Rounded add(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {lhs, rhs})) {
    return *nan;
  }
  if (format.is_infinite(lhs)) {
    return format.is_infinite(rhs) && lhs != rhs ? invalid(format) : Rounded{lhs};
  }
  if (format.is_infinite(rhs)) {
    return {rhs};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    return round_sum(format, decode<Integer>(format, lhs), decode<Integer>(format, rhs), rounding);
  });
}

Rounded subtract(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding) {
  return add(format, lhs, negate(format, rhs), rounding);
}

Rounded multiply(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {lhs, rhs})) {
    return *nan;
  }
  if (is_zero_times_infinity(format, lhs, rhs)) {
    return invalid(format);
  }
  if (format.is_infinite(lhs) || format.is_infinite(rhs)) {
    return {format.beyond(format.sign(lhs) != format.sign(rhs))};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    return round(format, exact_product<Integer>(format, lhs, rhs), rounding);
  });
}

Rounded divide(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {lhs, rhs})) {
    return *nan;
  }
  const bool negative = format.sign(lhs) != format.sign(rhs);
  if (format.is_infinite(lhs)) {
    return format.is_infinite(rhs) ? invalid(format) : Rounded{format.beyond(negative)};
  }
  if (format.is_infinite(rhs)) {
    return {format.zero(negative)};
  }
  if (format.is_zero(rhs)) {
    return format.is_zero(lhs) ? invalid(format)
                               : Rounded{format.beyond(negative), Flags::divide_by_zero};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    const auto dividend = decode<Integer>(format, lhs);
    const auto divisor = decode<Integer>(format, rhs);
    const Dyadic<Integer> numerator{negative, dividend.significand,
                                    dividend.exponent - divisor.exponent};
    return round_quotient(format, numerator, divisor.significand, rounding);
  });
}

Rounded square_root(const Format& format, const Word& operand, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {operand})) {
    return *nan;
  }
  if (format.is_zero(operand)) {
    return {operand};
  }
  if (format.sign(operand)) {
    return invalid(format);
  }
  if (format.is_infinite(operand)) {
    return {operand};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    const auto value = decode<Integer>(format, operand);
    // The root needs two bits more than the format has, and the exponent must halve exactly.
    int shift = (2 * (format.precision() + 2)) - bit_width(value.significand);
    shift += (value.exponent - shift) & 1;
    const Integer scaled = value.significand << shift;
    const Integer root = integer_root(scaled, 2);
    const Dyadic<Integer> result{false, with_sticky(root, root * root != scaled),
                                 (value.exponent - shift) / 2};
    return round(format, result, rounding);
  });
}

Rounded fused_multiply_add(const Format& format, const Word& lhs, const Word& rhs,
                           const Word& addend, Rounding rounding) {
  const bool invalid_product = is_zero_times_infinity(format, lhs, rhs);
  if (const auto nan = propagate_nan(format, {lhs, rhs, addend})) {
    return {nan->word, invalid_product ? Flags::invalid : nan->flags};
  }
  if (invalid_product) {
    return invalid(format);
  }
  if (format.is_infinite(lhs) || format.is_infinite(rhs)) {
    return add(format, format.beyond(format.sign(lhs) != format.sign(rhs)), addend, rounding);
  }
  if (format.is_infinite(addend)) {
    return {addend};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    return round_sum(format, exact_product<Integer>(format, lhs, rhs),
                     decode<Integer>(format, addend), rounding);
  });
}

Rounded remainder(const Format& format, const Word& lhs, const Word& rhs) {
  if (const auto nan = propagate_nan(format, {lhs, rhs})) {
    return *nan;
  }
  if (format.is_infinite(lhs) || format.is_zero(rhs)) {
    return invalid(format);
  }
  if (absolute(format, lhs) < absolute(format, rhs)) {
    return {lhs};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    const auto dividend = decode<Integer>(format, lhs);
    const auto divisor = decode<Integer>(format, rhs);
    const Integer rest = shifted_modulo(dividend.significand, dividend.exponent - divisor.exponent,
                                        divisor.significand);
    return round(format, Dyadic<Integer>{dividend.negative, rest, divisor.exponent},
                 Rounding::nearest_even);
  });
}

Rounded round_to_integral(const Format& format, const Word& operand, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {operand})) {
    return *nan;
  }
  if (format.is_infinite(operand) || format.is_zero(operand)) {
    return {operand};
  }
  return with_integer_for(format.precision(), [&]<class Integer> {
    const auto value = decode<Integer>(format, operand);
    if (value.exponent >= 0) {
      return Rounded{operand};
    }
    // The next integer can lie past the largest number of a narrow format, and then it overflows.
    const Integer whole = round_to_multiple(value, 0, rounding).count;
    return round(format, Dyadic<Integer>{value.negative, whole, 0}, Rounding::nearest_even);
  });
}

Rounded maximum(const Format& format, const Word& lhs, const Word& rhs) {
  return propagate_nan(format, {lhs, rhs})
      .value_or(Rounded{is_above(format, rhs, lhs) ? rhs : lhs});
}

Rounded minimum(const Format& format, const Word& lhs, const Word& rhs) {
  return propagate_nan(format, {lhs, rhs})
      .value_or(Rounded{is_above(format, lhs, rhs) ? rhs : lhs});
}

Word negate(const Format& format, const Word& operand) {
  // Where the word of -0 is the NaN, a flipped sign would turn zero and NaN into each other.
  if (!format.has_negative_zero() && (operand.is_zero() || format.is_nan(operand))) {
    return operand;
  }
  return operand.with_bit(format.width() - 1, !format.sign(operand));
}

Word absolute(const Format& format, const Word& operand) {
  return format.sign(operand) ? negate(format, operand) : operand;
}

std::partial_ordering compare(const Format& format, const Word& lhs, const Word& rhs) {
  if (format.is_nan(lhs) || format.is_nan(rhs)) {
    return std::partial_ordering::unordered;
  }
  if (lhs == rhs || (format.is_zero(lhs) && format.is_zero(rhs))) {
    return std::partial_ordering::equivalent;
  }
  return is_above(format, lhs, rhs) ? std::partial_ordering::greater : std::partial_ordering::less;
}

}  // namespace ulpscope::scalar
