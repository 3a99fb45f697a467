#pragma once

// The exact arithmetic of single elements. Each result is the real-number answer, rounded once.
// These functions define every result in ulpscope: the fast paths are tested against them.

#include <compare>
#include <initializer_list>
#include <optional>

#include "number/format.hpp"
#include "number/rounding.hpp"
#include "number/word.hpp"

namespace ulpscope::scalar {

Rounded add(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding);
/// Exactly `lhs + negate(rhs)`, so a NaN taken from `rhs` comes back with its sign flipped.
Rounded subtract(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding);
Rounded multiply(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding);
Rounded divide(const Format& format, const Word& lhs, const Word& rhs, Rounding rounding);
Rounded square_root(const Format& format, const Word& operand, Rounding rounding);
Rounded fused_multiply_add(const Format& format, const Word& lhs, const Word& rhs,
                           const Word& addend, Rounding rounding);

/// C's `fmod`: exact, with the sign of `lhs`.
Rounded remainder(const Format& format, const Word& lhs, const Word& rhs);
/// IEEE 754's roundToIntegral, which does not raise `inexact`.
Rounded round_to_integral(const Format& format, const Word& operand, Rounding rounding);

/// As in IEEE 754-2019: a NaN wins, and -0 is below +0.
Rounded maximum(const Format& format, const Word& lhs, const Word& rhs);
Rounded minimum(const Format& format, const Word& lhs, const Word& rhs);

/// These two change the sign bit alone, of a NaN too.
Word negate(const Format& format, const Word& operand);
Word absolute(const Format& format, const Word& operand);

/// By value: the zeros are equal, and a NaN is unordered.
std::partial_ordering compare(const Format& format, const Word& lhs, const Word& rhs);

/// The result of an operation with a NaN among its operands: the first signalling one, or else
/// the first quiet one, quieted, with its sign and payload. No result means that none is a NaN.
std::optional<Rounded> propagate_nan(const Format& format, std::initializer_list<Word> operands);

/// The result of an invalid operation.
inline Rounded invalid(const Format& format) { return {format.default_nan(), Flags::invalid}; }

}  // namespace ulpscope::scalar
