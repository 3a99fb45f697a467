#include "tasks/generated_inputs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numbers>

#include "number/decimal.hpp"
#include "support/argument_error.hpp"
#include "support/split_mix.hpp"
#include "tasks/input_names.hpp"
#include "tasks/input_roles.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/limits.hpp"

namespace ulpscope {
namespace {

/// Indexed by `Distribution`.
constexpr std::array<std::string_view, 4> distribution_names{"normal", "uniform", "ones", "ramp"};

Word word_of(double value) { return Word{std::bit_cast<std::uint64_t>(value)}; }

/// Some consecutive elements of an input. Drawing all of a large one at once, in float64 and in
/// several steps, would take many times its memory.
struct Stretch {
  std::size_t first;
  Index count;
};

template <class Element>
Tensor tabulate(const Stretch& stretch, Element element) {
  TensorBuffer buffer{formats::float64, {stretch.count}};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    buffer.set(i, word_of(element(stretch.first + i)));
  }
  return std::move(buffer).finish();
}

Tensor times(double factor, const Tensor& x) {
  return Arithmetic{}.multiply(Tensor::scalar(formats::float64, word_of(factor)), x);
}

/// Strictly between `least` and 1.
Tensor uniform(const Stretch& stretch, std::uint64_t key, double least = 0) {
  return tabulate(stretch, [&](std::size_t i) {
    const double draw = (static_cast<double>(split_mix(key + i) >> 12) + 0.5) * 0x1p-52;
    return least + ((1 - least) * draw);
  });
}

/// Box and Muller's transform, with correctly rounded functions and not the host's.
Tensor normal(const Stretch& stretch, std::uint64_t key) {
  Arithmetic arithmetic;
  const Tensor radius = arithmetic.square_root(times(-2, arithmetic.log(uniform(stretch, key))));
  const Tensor angle = times(2 * std::numbers::pi, uniform(stretch, split_mix(key)));
  return arithmetic.multiply(radius, arithmetic.evaluate(scalar::Function::cos, angle));
}

Tensor draw(Distribution distribution, const Stretch& stretch, std::uint64_t key) {
  switch (distribution) {
    case Distribution::normal:
      return normal(stretch, key);
    case Distribution::uniform:
      return uniform(stretch, key);
    case Distribution::ones:
      return Tensor::splat(formats::float64, {stretch.count}, word_of(1));
    case Distribution::ramp:
      return tabulate(stretch, [](std::size_t i) { return static_cast<double>(i); });
  }
  std::unreachable();
}

struct Generated {
  Tensor values;
  std::string description;
};

Generated follow(const Recipe& recipe, const Stretch& stretch, std::uint64_t key) {
  const std::string scale = shortest_decimal(formats::float64, word_of(recipe.scale));
  return {times(recipe.scale, draw(recipe.distribution, stretch, key)),
          text(distribution_names[std::to_underlying(recipe.distribution)],
               recipe.scale == 1 ? "" : ", times " + scale)};
}

Generated suit_floats(const InputRole& role, const Stretch& stretch, std::uint64_t key) {
  const auto fan_in = static_cast<double>(std::max<Index>(role.fan_in.value_or(1), 1));
  const std::string weight = role.fan_in ? text(", scaled for a fan-in of ", *role.fan_in) : "";
  if (role.is_positive) {
    // Below 1 as well, so that 1 - x is positive too.
    return {times(1 / fan_in, uniform(stretch, key, 0.1)), "positive, from 0.1 to 1" + weight};
  }
  if (role.is_bias && !role.fan_in) {
    return {times(0.1, normal(stretch, key)), "normal, times 0.1 for a bias"};
  }
  // A square root is correctly rounded on every host.
  return {times(1 / std::sqrt(fan_in), normal(stretch, key)), "normal" + weight};
}

Generated suit_whole_numbers(const InputRole& role, const ElementType& type, const Stretch& stretch,
                             std::uint64_t key) {
  const IntegerFormat format = type.integer_format();
  const Index room = Index{1} << std::min(format.width - (format.is_signed ? 1 : 0), 53);
  // Other integers may be divisors, so they are not zero.
  const Index least = role.index_limit || room <= 2 ? 0 : 1;
  const Index count = std::clamp<Index>(role.index_limit.value_or(8), 1, room - least);
  const auto element = [&](std::size_t i) {
    return static_cast<double>(least + static_cast<Index>(split_mix(key + i) % count));
  };
  return {tabulate(stretch, element), text(role.index_limit ? "indices" : "whole numbers", " from ",
                                           least, " to ", least + count - 1)};
}

Generated suit(const InputRole& role, const ElementType& type, const Stretch& stretch,
               std::uint64_t key) {
  if (role.is_mask) {
    return follow({Distribution::ones}, stretch, key);
  }
  return type.is_float() ? suit_floats(role, stretch, key)
                         : suit_whole_numbers(role, type, stretch, key);
}

/// The whole input, in its own type.
Generated join_stretches(const TensorType& type,
                         const std::function<Generated(const Stretch&)>& make) {
  constexpr std::size_t longest = 1 << 14;
  TensorBuffer buffer{type.element, type.shape};
  for (std::size_t first = 0; first < buffer.size(); first += longest) {
    const auto count = static_cast<Index>(std::min(longest, buffer.size() - first));
    const Tensor words = Arithmetic{}.cast(make({first, count}).values, type.element).dense();
    std::ranges::copy(words.bytes(), buffer.data() + (first * type.element.word_size()));
  }
  return {std::move(buffer).finish(), make({0, 1}).description};
}

void check_total_size(const Binding& binding) {
  Index elements = 0;
  Index bytes = 0;
  for (const InputUse& use : binding.report.inputs) {
    const Index count = use.source == InputSource::random ? use.type.shape.element_count() : 0;
    elements += count;
    bytes += count * static_cast<Index>(use.type.element.word_size());
  }
  if (elements > max_tensor_elements || bytes > max_tensor_bytes) {
    fail(error(codes::limit_exceeded, "the random inputs are too large: the limits are 2^28 ",
               "elements and 1 GiB in all")
             .with_fix("use a smaller batch"));
  }
}

Recipe parse_recipe(std::string_view spelling) {
  const std::size_t colon = spelling.find(':');
  const std::string name = lower_case(spelling.substr(0, colon));
  const auto known = std::ranges::find(distribution_names, name);
  if (known == distribution_names.end()) {
    throw ArgumentError{text("inputs are generated as ",
                             listed({distribution_names.begin(), distribution_names.end()}, "or"),
                             ", not as ", in_quotes(name))};
  }
  const std::string_view digits = colon == spelling.npos ? "1" : spelling.substr(colon + 1);
  const auto scale = parse_decimal(formats::float64, digits, Rounding::nearest_even);
  if (!scale || !formats::float64.is_finite(scale->word)) {
    throw ArgumentError{text("the scale must be a finite number, not ", in_quotes(digits))};
  }
  return {static_cast<Distribution>(known - distribution_names.begin()),
          std::bit_cast<double>(scale->word.low())};
}

}  // namespace

Recipes parse_recipes(const Model& model, const std::vector<std::string>& spellings) {
  Recipes recipes;
  for (const std::string_view spelling : spellings) {
    const std::size_t equals = spelling.rfind('=');
    const Recipe recipe = parse_recipe(spelling.substr(equals + 1));
    if (equals == spelling.npos) {
      recipes.general = recipe;
    } else {
      recipes.particular[InputNames{model}.at(spelling.substr(0, equals))] = recipe;
    }
  }
  return recipes;
}

void generate_inputs(const CheckedProgram& program, const Recipes& recipes, std::uint64_t seed,
                     Binding& binding) {
  check_total_size(binding);
  const std::vector<InputRole> roles = find_input_roles(*program);
  for (std::size_t input = 0; input < roles.size(); ++input) {
    if (!binding.values[input].empty()) {
      continue;
    }
    InputUse& use = binding.report.inputs[input];
    auto recipe = use.type.element.is_float() ? recipes.general : std::nullopt;
    if (const auto own = recipes.particular.find(input); own != recipes.particular.end()) {
      recipe = own->second;
    }
    const Attributes& attributes = program->nodes[program->inputs[input]].attributes;
    if (attributes.has("assumed") && !recipes.particular.contains(input)) {
      binding.values[input] = {attributes.get<Tensor>("assumed")};
      use.detail = "the value that the graph assumes for it";
      continue;
    }
    const std::uint64_t key = split_mix(split_mix(seed) + input);
    auto [values, description] = join_stretches(use.type, [&](const Stretch& stretch) {
      return recipe ? follow(*recipe, stretch, key)
                    : suit(roles[input], use.type.element, stretch, key);
    });
    binding.values[input] = {std::move(values)};
    use.detail = std::move(description);
  }
}

}  // namespace ulpscope
