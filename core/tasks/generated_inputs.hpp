#pragma once

// Made-up arguments, which are the same on every machine for one seed.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tasks/binding.hpp"

namespace ulpscope {

enum class Distribution : std::uint8_t { normal, uniform, ones, ramp };

struct Recipe {
  Distribution distribution = Distribution::normal;
  double scale = 1;
};

struct Recipes {
  /// For every float input that has none of its own.
  std::optional<Recipe> general;
  /// By place among the inputs.
  std::map<std::size_t, Recipe> particular;
};

/// Each is "[INPUT=]KIND[:SCALE]". It throws `ArgumentError` on any other text.
Recipes parse_recipes(const Model& model, const std::vector<std::string>& spellings);

/// Gives a value to each input that has none, and reports how. Without a recipe, the value suits
/// what the runnable program does with the input. It calls `fail` if they are past the limits.
void generate_inputs(const CheckedProgram& program, const Recipes& recipes, std::uint64_t seed,
                     Binding& binding);

}  // namespace ulpscope
