#pragma once

// Results that need no evaluation, because the operand is special, tiny or huge.

#include <optional>

#include "number/elementary.hpp"

namespace ulpscope::elementary {

/// The result for a NaN, a zero, an infinity, or an operand at the edge of the domain or past it.
/// For all other operands, only the roots can be exact.
std::optional<Rounded> round_special(scalar::Function function, const Format& format,
                                     const Word& operand, Rounding rounding);

/// The result where the function is out of range, or is so near its operand or an asymptote that
/// only the side matters. Refinement could need a million bits, or far more, to find that side.
/// `x` is the operand's nearest binary64.
std::optional<Rounded> round_near_limit(scalar::Function function, const Format& format,
                                        const Word& operand, double x, Rounding rounding);

}  // namespace ulpscope::elementary
