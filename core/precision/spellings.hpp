#pragma once

// The words of a plan's settings, shared by the parser and the printer.

#include <array>
#include <string_view>

#include "number/rounding_rule.hpp"
#include "ops/quantise.hpp"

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

struct BlockFormat {
  std::string_view name;
  Format element;
  Scaling scaling;
};

inline constexpr auto block_formats = std::to_array<BlockFormat>({
    {"mxfp8", Format::standard(4, 3, Encoding::finite_max_nan), Scaling::mx_down},
    {"mxfp6", Format::standard(2, 3, Encoding::finite), Scaling::mx_down},
    {"mxfp4", Format::standard(2, 1, Encoding::finite), Scaling::mx_down},
    {"nvfp4", Format::standard(2, 1, Encoding::finite), Scaling::nvfp4},
});

/// Indexed by `Order`, but for blocks, which have a size.
inline constexpr std::array<std::string_view, 3> orders{"forward", "reverse", "pairwise"};

}  // namespace ulpscope::spellings
