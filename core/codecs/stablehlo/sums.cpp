#include "codecs/stablehlo/sums.hpp"

#include <bit>
#include <ranges>

#include "codecs/stablehlo/settings.hpp"
#include "graph/dataflow.hpp"
#include "ops/dot_algorithm.hpp"
#include "ops/region.hpp"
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

/// The `select` of a select_and_scatter, for an operand that has been widened to the accumulator.
Region widened_select(const Composer& c, const Format& accumulator) {
  const Program& select = ops::region_of(c.node(), "select");
  const bool is_one_step = select.inputs == NodeIds{0, 1} && select.outputs == NodeIds{2} &&
                           select.nodes[2].kind == "ulpscope.compare";
  if (!is_one_step || !accumulator.holds(c.element().format())) {
    refuse_setting(text("this select_and_scatter with sums in ", accumulator));
  }
  const Node& step = select.nodes[2];
  return c.builder().region({accumulator, accumulator}, [&](Builder& inner, const NodeIds& pair) {
    return NodeIds{
        inner.add(step.kind, renumbered(step.parents, pair), step.attributes, step.type.element)};
  });
}

}  // namespace

Format format_of_values(const Program& program, NodeId id) {
  Format format = program.nodes[id].type.element.format();
  for (;;) {
    const Node& node = program.nodes[id];
    if (node.parents.size() != 1 || !(is_conversion(node) || operator_of(node).only_moves)) {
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
  const bool multiplies = find_operator(kind)->summed_axes != nullptr;
  const Format accumulator = given.value_or(c.element().format());
  if (attributes.has("select") && builder.element_of(operands[0]) != accumulator) {
    attributes.set("select", widened_select(c, accumulator));
  }
  // A scatter's indices stay as they are.
  const auto is_float = [&](NodeId x) { return multiplies || builder.element_of(x).is_float(); };
  for (NodeId& x : operands | std::views::filter(is_float)) {
    x = c.rounded(x, c.element().format());
  }
  if (multiplies) {
    require_exact_factors(builder, operands, accumulator);
  }
  for (NodeId& x : operands | std::views::filter(is_float)) {
    x = multiplies ? steps::convert(builder, x, accumulator) : c.rounded(x, accumulator);
  }
  // Runtimes sum a narrow product in float32 unless they are told otherwise.
  if (kind == "ulpscope.dot" && given && !accumulator.holds(formats::float32)) {
    ops::set_algorithm(attributes, {accumulator, accumulator, accumulator});
  }
  // Only a fold has all its terms in its first operand.
  if (!multiplies && (kind.ends_with("scatter") ||
                      !stays_in_range(builder, std::span{operands}.first(1), accumulator))) {
    attributes = with_saturating_body(c, attributes, accumulator);
  }
  NodeId sum = builder.add(kind, operands, std::move(attributes));
  if (multiplies && c.saturates()) {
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
