#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "number/flags.hpp"
#include "number/word.hpp"

namespace ulpscope {

enum class Rounding : std::uint8_t {
  nearest_even,
  toward_zero,
  toward_positive,
  toward_negative,
  nearest_away,
  away_from_zero,
};

/// Indexed by `Rounding`.
inline constexpr std::array<std::string_view, 6> rounding_names{
    "nearestEven", "towardZero",   "towardPositiveInfinity", "towardNegativeInfinity",
    "nearestAway", "awayFromZero",
};

constexpr std::optional<Rounding> find_rounding(std::string_view name) {
  for (std::size_t i = 0; i < rounding_names.size(); ++i) {
    if (rounding_names[i] == name) {
      return static_cast<Rounding>(i);
    }
  }
  return std::nullopt;
}

/// What one scalar operation gives: a word, and the flags that it raised.
struct Rounded {
  Word word;
  Flags flags = Flags::none;

  friend bool operator==(const Rounded&, const Rounded&) = default;
};

}  // namespace ulpscope
