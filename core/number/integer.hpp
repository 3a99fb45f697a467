#pragma once

// Integers of any width up to 512 bits, as two's complement words. Results wrap.

#include <compare>

#include "number/word.hpp"

namespace ulpscope {

struct IntegerFormat {
  bool is_signed = true;
  int width = 0;

  [[nodiscard]] constexpr bool is_negative(const Word& word) const {
    return is_signed && word.bit(width - 1);
  }

  friend constexpr bool operator==(const IntegerFormat&, const IntegerFormat&) = default;
};

namespace integer {

Word add(const IntegerFormat& format, const Word& lhs, const Word& rhs);
Word subtract(const IntegerFormat& format, const Word& lhs, const Word& rhs);
Word multiply(const IntegerFormat& format, const Word& lhs, const Word& rhs);
Word negate(const IntegerFormat& format, const Word& operand);
/// Read as unsigned, the result is the true magnitude even of the least value.
Word absolute(const IntegerFormat& format, const Word& operand);

/// The quotient toward zero. A zero divisor gives all ones, as XLA does.
Word divide(const IntegerFormat& format, const Word& lhs, const Word& rhs);
/// What `divide` leaves over, with the sign of `lhs`. A zero divisor leaves `lhs`.
Word remainder(const IntegerFormat& format, const Word& lhs, const Word& rhs);
/// 0^0 is 1. A negative exponent gives 0 unless the base is 1 or -1.
Word power(const IntegerFormat& format, const Word& base, const Word& exponent);

std::strong_ordering compare(const IntegerFormat& format, const Word& lhs, const Word& rhs);

/// The same value modulo 2^to.width.
Word convert(const IntegerFormat& from, const IntegerFormat& to, const Word& operand);

}  // namespace integer
}  // namespace ulpscope
