#pragma once

// Decimal text, both ways.

#include <optional>
#include <string>
#include <string_view>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope {

/// The fewest digits that read back as this word, and of those the nearest to its value. The
/// layout is JavaScript's: "0.1", "-256", "1e+21", "1.5e-7", "Infinity", "NaN". Zero keeps its
/// sign.
std::string shortest_decimal(const Format& format, const Word& word);

/// Every digit of the word's value, in the same layout.
std::string exact_decimal(const Format& format, const Word& word);

/// Rounds the exact value of the text once. It takes an optional sign, then digits with an optional
/// point and exponent, or "inf", "infinity" or "nan" in any case. No result means other text.
std::optional<Rounded> parse_decimal(const Format& format, std::string_view text,
                                     Rounding rounding);

}  // namespace ulpscope
