#pragma once

// The results that integer arithmetic finds exactly. All operands are finite and not zero.

#include <cstdint>
#include <optional>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope::elementary {

enum class Parity : std::uint8_t { even, odd, fractional };

Parity parity(const Format& format, const Word& word);

Rounded cube_root(const Format& format, const Word& operand, Rounding rounding);

/// The operand is positive.
Rounded reciprocal_square_root(const Format& format, const Word& operand, Rounding rounding);

/// ±|base|^exponent, where |base| is not 1. No result means that the power is not a breakpoint (see
/// settle.hpp), or else that it is far outside the range of every format.
std::optional<Rounded> exact_power(const Format& format, bool negative, const Word& base,
                                   const Word& exponent, Rounding rounding);

/// Rounds a number whose size falls short of |y / x|, by less than 2^-(2 precision + 4) of it.
Rounded round_short_of_quotient(const Format& format, const Word& y, const Word& x,
                                Rounding rounding);

}  // namespace ulpscope::elementary
