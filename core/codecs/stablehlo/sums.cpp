#include "codecs/stablehlo/sums.hpp"

#include <algorithm>
#include <bit>

#include "codecs/stablehlo/settings.hpp"
#include "ops/dot_algorithm.hpp"
#include "ops/table.hpp"

namespace ulpscope::stablehlo {
namespace {

/// Whether no partial sum of these factors' products can overflow, whatever their values.
bool stays_in_range(const Builder& builder, std::span<const NodeId> factors,
                    const Format& accumulator) {
  // Rounding can at most double what a term adds, and there are no more terms than elements.
  const Index terms = builder.shape_of(factors[0]).element_count();
  int exponent = 1 + std::bit_width(static_cast<std::uint64_t>(terms));
  for (const NodeId x : factors) {
    exponent += format_of_values(builder.program(), x).max_exponent() + 1;
  }
  return exponent <= accumulator.max_exponent();
}

/// An operation multiplies in the type in which it sums, so its operands must fit that type.
void require_exact_factors(const Builder& builder, const NodeIds& factors,
                           const Format& accumulator) {
  for (const NodeId x : factors) {
    if (const Format format = format_of_values(builder.program(), x); !accumulator.holds(format)) {
      refuse_setting(text("a product of ", format, " operands that is summed in ", accumulator));
    }
  }
}

/// StableHLO gives no hold on the running sum of a product, so only the finished one can saturate.
/// That serves where operands are quantised, as in the preset fp8: `saturate` is there to clip
/// them, and it leaves no infinity among them.
NodeId saturated_product(const Composer& c, NodeId product, const NodeIds& factors) {
  const Format accumulator = c.builder().element_of(product).format();
  if (stays_in_range(c.builder(), factors, accumulator)) {
    return product;
  }
  if (!c.reads_quantised_operands() || !accumulator.holds(formats::float32)) {
    refuse_setting(text("a product whose running sum saturates in ", accumulator));
  }
  return c.within_range(product);
}

}  // namespace

bool is_contraction(std::string_view kind) {
  return kind == "ulpscope.dot" || kind == "ulpscope.convolution";
}

Format format_of_values(const Program& program, NodeId id) {
  Format format = program.nodes[id].type.element.format();
  for (;;) {
    const Node& node = program.nodes[id];
    const bool converts = node.kind == "cast" || node.kind == "ulpscope.convert";
    if (node.parents.size() != 1 || !(converts || find_operator(node.kind)->only_moves)) {
      return format;
    }
    id = node.parents[0];
    const ElementType& element = program.nodes[id].type.element;
    if (!element.is_float() || !format.holds(element.format())) {
      return format;
    }
    format = element.format();
  }
}

NodeId add_sum(const Composer& c, std::string_view kind, NodeIds operands, Attributes attributes) {
  Builder& builder = c.builder();
  const std::optional<Format>& given = c.node().arithmetic.sums.accumulator;
  if (!c.element().is_float() || (!given && !c.saturates())) {
    return builder.add(kind, std::move(operands), std::move(attributes));
  }
  if (ops::algorithm_of(attributes)) {
    refuse_setting("an accumulator or saturation beside a product's own algorithm");
  }
  const Format accumulator = given.value_or(c.element().format());
  for (NodeId& x : operands) {
    x = c.rounded(x, c.element().format());
  }
  if (is_contraction(kind)) {
    require_exact_factors(builder, operands, accumulator);
  }
  for (NodeId& x : operands) {
    x = is_contraction(kind) ? steps::convert(builder, x, accumulator) : c.rounded(x, accumulator);
  }
  // Runtimes sum a narrow product in float32 unless they are told otherwise.
  if (kind == "ulpscope.dot" && given && !accumulator.holds(formats::float32)) {
    ops::set_algorithm(attributes, {accumulator, accumulator, accumulator});
  }
  if (!is_contraction(kind) &&
      !stays_in_range(builder, std::span{operands}.first(1), accumulator)) {
    attributes = with_saturating_body(c, attributes, accumulator);
  }
  NodeId sum = builder.add(kind, operands, std::move(attributes));
  if (is_contraction(kind) && c.saturates()) {
    sum = saturated_product(c, sum, operands);
  }
  return c.rounded(sum, c.element().format());
}

Attributes with_saturating_body(const Composer& c, const Attributes& attributes,
                                const ElementType& element) {
  const auto* const combiner = std::get_if<std::string>(attributes.find("combiner"));
  if (!c.saturates() || combiner == nullptr || (*combiner != "add" && *combiner != "multiply")) {
    return attributes;
  }
  Attributes changed;
  for (const auto& [name, value] : attributes) {
    if (name != "combiner") {
      changed.set(name, value);
    }
  }
  const auto body = [&](Builder& inner, const NodeIds& arguments) {
    return NodeIds{c.within(inner).apply(*combiner == "add" ? "add" : "mul_elem", arguments)};
  };
  changed.set("body", c.builder().region({element, element}, body));
  return changed;
}

}  // namespace ulpscope::stablehlo
