#pragma once

// A plan's spelling while a form edits it. It may be half typed, so nothing is judged here.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ulpscope {

struct Draft {
  /// `scale` and `zero_point` are those of the operands, and each has a twin for the weights.
  static constexpr auto keys = std::to_array<std::string_view>(
      {"base", "compute", "accumulate", "order", "device", "promote", "round", "seed", "operands",
       "scale", "zero_point", "weights", "weight_scale", "weight_zero_point", "products", "element",
       "autocast", "saturate", "flush"});

  struct Setting {
    /// A place in `keys`.
    std::size_t key;
    std::string value;
    std::vector<std::string> offers;
  };

  std::string text;
  /// One for each key.
  std::vector<Setting> settings;
};

/// Changes are pairs of a key and a value, and an empty value takes a setting away.
Draft edit_plan(std::string_view spelling,
                const std::vector<std::pair<std::string, std::string>>& changes);

/// A format from its parts as they are typed. With no bias, it has the usual one.
std::string spell_format(std::string_view exponent_bits, std::string_view fraction_bits,
                         std::string_view bias, std::string_view encoding);

}  // namespace ulpscope
