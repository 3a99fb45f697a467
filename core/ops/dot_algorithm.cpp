#include "ops/dot_algorithm.hpp"

#include <algorithm>
#include <array>

#include "support/lists.hpp"

namespace ulpscope::ops {
namespace {

/// In the order of `DotAlgorithm`'s members.
constexpr auto algorithm_fields = std::to_array<std::string_view>(
    {"lhs_precision_type", "rhs_precision_type", "accumulation_type"});

}  // namespace

std::vector<AttributeSpec> with_algorithm(std::vector<AttributeSpec> attributes) {
  const auto names = mapped(named_formats(), [](auto& named) { return std::string{named.name}; });
  for (const std::string_view field : algorithm_fields) {
    attributes.push_back({field, AttributeType::choice, true, names});
  }
  return attributes;
}

AttributeSpec precision_attribute() {
  return {"precision", AttributeType::choice, true, {"HIGH", "HIGHEST"}};
}

std::optional<DotAlgorithm> algorithm_of(const Attributes& attributes) {
  if (std::ranges::none_of(algorithm_fields, [&](auto field) { return attributes.has(field); })) {
    return std::nullopt;
  }
  const auto format_in = [&](std::string_view field) {
    if (!attributes.has(field)) {
      fail(error(codes::missing_field, "the algorithm of this product lacks ", in_quotes(field)));
    }
    const std::string& name = attributes.get<std::string>(field);
    return std::ranges::find(named_formats(), name, &NamedFormat::name)->format;
  };
  const auto& [lhs, rhs, accumulator] = algorithm_fields;
  return DotAlgorithm{format_in(lhs), format_in(rhs), format_in(accumulator)};
}

void set_algorithm(Attributes& attributes, const DotAlgorithm& algorithm) {
  const auto& [lhs, rhs, accumulator] = algorithm_fields;
  attributes.set(lhs, text(algorithm.lhs));
  attributes.set(rhs, text(algorithm.rhs));
  attributes.set(accumulator, text(algorithm.accumulator));
}

Attributes without_algorithm(const Attributes& attributes) {
  Attributes rest;
  for (const auto& [name, value] : attributes) {
    if (!std::ranges::contains(algorithm_fields, name)) {
      rest.set(name, value);
    }
  }
  return rest;
}

}  // namespace ulpscope::ops
