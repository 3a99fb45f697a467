#pragma once

// Conversions into and out of binary formats. Each decodes exactly and rounds once.

#include <cstdint>

#include "number/format.hpp"
#include "number/integer.hpp"
#include "number/rounding.hpp"

namespace ulpscope::scalar {

/// A NaN keeps its sign, and its payload as an integer if that fits. A signalling one is quieted
/// even between equal formats.
Rounded cast(const Format& from, const Format& to, const Word& operand, Rounding rounding);

Rounded cast(const IntegerFormat& from, const Format& to, const Word& operand, Rounding rounding);

/// Toward zero. As in XLA, a value out of range gives the nearer end of the range and a NaN gives
/// zero; both raise `invalid`.
Rounded cast(const Format& from, const IntegerFormat& to, const Word& operand);

/// numerator / denominator, to nearest. Making a constant raises no flag.
Word from_ratio(const Format& format, std::uint64_t numerator, std::uint64_t denominator = 1);

/// To nearest.
Word from_double(const Format& format, double value);

/// The nearest binary64. It is for measuring and showing values: a result may be computed from it
/// only where it is known to be exact.
double to_double(const Format& format, const Word& word);

}  // namespace ulpscope::scalar
