#pragma once

// The words of a plan's settings, shared by the parser and the printer.

#include <array>
#include <string_view>

#include "number/rounding_rule.hpp"

namespace ulpscope::spellings {

struct Direction {
  std::string_view name;
  Rounding direction = Rounding::nearest_even;
  RoundingRule::Choice choice = RoundingRule::Choice::directed;
};

inline constexpr auto directions = std::to_array<Direction>({
    {"nearest"},
    {"zero", Rounding::toward_zero},
    {"up", Rounding::toward_positive},
    {"down", Rounding::toward_negative},
    {"away", Rounding::nearest_away},
    {.name = "odd", .choice = RoundingRule::Choice::odd},
    {.name = "stochastic", .choice = RoundingRule::Choice::stochastic},
});

/// Indexed by `Order`, but for blocks, which have a size.
inline constexpr std::array<std::string_view, 3> orders{"forward", "reverse", "pairwise"};

}  // namespace ulpscope::spellings
