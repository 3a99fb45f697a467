#include "engine/obstacles.hpp"

#include <algorithm>
#include <set>

#include "engine/costs.hpp"
#include "engine/deferral.hpp"
#include "engine/node_rules.hpp"
#include "ops/factors.hpp"
#include "ops/table.hpp"
#include "tensor/limits.hpp"

namespace ulpscope {
namespace {

bool is_in_domain(const ElementType& type, Domain domain) {
  return type.is_float() || domain == Domain::all ||
         (type.is_integer() && domain == Domain::numbers);
}

void check_weights_are_present(const Program& program, NodeId id) {
  std::vector<std::string> missing;
  for (const WeightSpec& spec : weight_specs(program, id)) {
    if (!spec.is_optional && !program.weights_of(id).contains(spec.name)) {
      missing.emplace_back(spec.name);
    }
  }
  if (!missing.empty()) {
    fail(error(codes::missing_weight, "the file does not hold the ", listed(missing, "and"),
               " of this ", operation_name(program, program.nodes[id]))
             .with_fix("export the model with its weights"));
  }
}

void check_device(const Program& program, const Node& node) {
  const auto is_float = [](const TensorType& type) { return type.element.is_float(); };
  if (!is_product(node) || !is_float(node.type) ||
      !std::ranges::all_of(operand_types(program, node), is_float)) {
    fail(error(codes::invalid_attribute, "only a product or a convolution of floats has a device"));
  }
  for (const std::size_t operand : {0U, 1U}) {
    if (const auto fault = ops::own_quantisation(node, operand).and_then(&Quantisation::fault)) {
      fail(error(codes::invalid_attribute, *fault));
    }
  }
}

/// Other rules than the default round by way of a wider format, for which there must be room.
void check_settings(const Program& program, const Node& node) {
  if (node.arithmetic == ArithmeticSettings{}) {
    return;
  }
  if (node.arithmetic.device) {
    check_device(program, node);
  }
  std::vector<TensorType> types = operand_types(program, node);
  types.push_back(node.type);
  types.push_back({node.arithmetic.sums.accumulator.value_or(formats::float32)});
  const bool is_plain =
      node.arithmetic.rounding == RoundingRule{} && !node.arithmetic.sums.accumulator;
  for (const auto& [element, shape] : types) {
    if (!is_plain && element.is_float() && element.width() > RoundingRule::max_width) {
      fail(error(codes::limit_exceeded,
                 "a node with its own rounding or accumulator has formats "
                 "of at most ",
                 RoundingRule::max_width, " bits, not ", element));
    }
  }
}

bool is_described(const TensorType& type) { return type.element.is_described(); }

void check_size(const Program& program, NodeId id, const Streaming& streaming) {
  const Node& node = program.nodes[id];
  if (is_storable(node.type.shape, node.type.element.word_size()) || streaming.is_never_held()) {
    return;
  }
  if (streaming.is_made_in_pieces && node.kind != "input") {
    const NodeId reader = *streaming.needed_whole_by;
    const Origin& origin = program.origin_of(reader);
    fail(error(codes::limit_exceeded, "this ", node.type,
               " is past the limits of 2^28 elements and 1 GiB for one tensor in memory, and ",
               in_quotes(name_text(origin.name)), " (", origin.kind, ") needs all of it at once")
             .in_field("shape")
             .with_fix("split the tensor, or let only matrix products and embeddings read it"));
  }
  fail(error(codes::limit_exceeded, "a tensor of type ", node.type,
             " is too large to run: the limits are 2^28 elements and 1 GiB")
           .in_field("shape")
           .with_fix("use a smaller batch, or smaller sizes"));
}

void check_all_but_size(const Program& program, NodeId id) {
  const Node& node = program.nodes[id];
  const Operator& definition = operator_of(node);
  const std::string_view name = operation_name(program, node);
  const ElementType& element = node.type.element;
  if (element.is_described()) {
    fail(error(codes::unsupported_type, "the type ", element,
               " can be checked, but there is no arithmetic to run it in")
             .in_field("dtype"));
  }
  if (!is_in_domain(element, definition.domain)) {
    fail(error(codes::unsupported_type, name, " is not defined on ", element)
             .in_field("dtype")
             .with_fix("cast the operands to a float type first"));
  }
  if (definition.run_rule != nullptr) {
    definition.run_rule({node, name, operand_types(program, node)});
  }
  check_weights_are_present(program, id);
  check_settings(program, node);
  for (const Attribute& attribute : node.attributes) {
    const auto* const region = std::get_if<Region>(&attribute.value);
    for (NodeId inner = 0; region != nullptr && inner < (*region)->nodes.size(); ++inner) {
      check_runnable(**region, inner);
    }
  }
}

}  // namespace

void check_runnable(const Program& program, NodeId id) {
  check_all_but_size(program, id);
  check_size(program, id, {});
}

Diagnostics find_obstacles(const CheckedProgram& program) {
  Diagnostics obstacles;
  std::set<OriginId> reported;
  const std::vector<Streaming> streaming = find_streaming(*program);
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    const Node& node = program->nodes[id];
    // A type with no arithmetic is reported where it first appears, and not at each later use.
    const bool inherits_obstacle = std::ranges::any_of(
        node.parents, [&](NodeId parent) { return is_described(program->nodes[parent].type); });
    if (inherits_obstacle || reported.contains(node.origin)) {
      continue;
    }
    auto obstacle = fault_of([&] {
      check_all_but_size(*program, id);
      check_size(*program, id, streaming[id]);
    });
    if (obstacle) {
      obstacles.push_back(std::move(*obstacle).at(program->origin_of(id)));
      reported.insert(node.origin);
    }
  }
  if (auto excess = obstacles.empty() ? find_excess(*program) : std::nullopt) {
    obstacles.push_back(std::move(*excess));
  }
  return obstacles;
}

Outcome<RunnableProgram> RunnableProgram::of(const CheckedProgram& program) {
  if (Diagnostics obstacles = find_obstacles(program); !obstacles.empty()) {
    return std::unexpected{std::move(obstacles)};
  }
  return RunnableProgram{program};
}

}  // namespace ulpscope
