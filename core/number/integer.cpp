#include "number/integer.hpp"

#include <cstdint>

#include "number/wide_integer.hpp"

namespace ulpscope::integer {
namespace {

/// Applies an operation to two words read as unsigned, and wraps its result to the format.
template <class Operation>
Word wrapped(const IntegerFormat& format, const Word& lhs, const Word& rhs, Operation operation) {
  const Word mask = Word::ones(format.width);
  if (format.width <= Word::limb_width) {
    return Word{operation(lhs.low(), rhs.low()) & mask.low()};
  }
  // Boost takes the bits of a negative number as two's complement.
  const BigInteger result = operation(from_word<BigInteger>(lhs), from_word<BigInteger>(rhs));
  return to_word(result & from_word<BigInteger>(mask));
}

Word with_sign(const IntegerFormat& format, const Word& magnitude, bool negative) {
  return negative ? negate(format, magnitude) : magnitude;
}

}  // namespace

Word add(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  return wrapped(format, lhs, rhs, std::plus{});
}

Word subtract(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  return wrapped(format, lhs, rhs, std::minus{});
}

Word multiply(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  return wrapped(format, lhs, rhs, std::multiplies{});
}

Word negate(const IntegerFormat& format, const Word& operand) {
  return subtract(format, Word{}, operand);
}

Word absolute(const IntegerFormat& format, const Word& operand) {
  return with_sign(format, operand, format.is_negative(operand));
}

Word divide(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  if (rhs.is_zero()) {
    return Word::ones(format.width);
  }
  const Word magnitude =
      wrapped(format, absolute(format, lhs), absolute(format, rhs), std::divides{});
  return with_sign(format, magnitude, format.is_negative(lhs) != format.is_negative(rhs));
}

Word remainder(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  return subtract(format, lhs, multiply(format, divide(format, lhs, rhs), rhs));
}

Word power(const IntegerFormat& format, const Word& base, const Word& exponent) {
  const Word one{1};
  if (format.is_negative(exponent)) {
    if (absolute(format, base) != one) {
      return Word{};
    }
    return exponent.bit(0) ? base : one;
  }
  Word result = one;
  for (int position = exponent.bit_width(); position-- > 0;) {
    result = multiply(format, result, result);
    if (exponent.bit(position)) {
      result = multiply(format, result, base);
    }
  }
  return result;
}

std::strong_ordering compare(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  if (format.is_negative(lhs) != format.is_negative(rhs)) {
    return format.is_negative(lhs) ? std::strong_ordering::less : std::strong_ordering::greater;
  }
  return lhs <=> rhs;
}

Word convert(const IntegerFormat& from, const IntegerFormat& to, const Word& operand) {
  const Word high_bits = Word::ones(Word::max_width) ^ Word::ones(from.width);
  return (from.is_negative(operand) ? operand | high_bits : operand) & Word::ones(to.width);
}

}  // namespace ulpscope::integer
