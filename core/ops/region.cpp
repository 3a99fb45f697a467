#include "ops/region.hpp"

#include <optional>

#include "ops/table.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

/// A scalar can be rearranged in only one way.
bool is_identity(const Node& node, const Operator& definition) {
  return definition.only_moves && node.parents.size() == 1;
}

bool can_run_on_many(const Node& node) {
  const Operator& definition = operator_of(node);
  const bool is_source = node.kind == "input" || node.kind == "const";
  return node.type.shape.rank() == 0 &&
         (is_source || definition.is_elementwise || is_identity(node, definition));
}

void check_side(const Check& check, std::string_view attribute, std::string_view verb,
                const NodeIds& ids, const ElementTypes& elements) {
  const Program& region = region_of(check.node, attribute);
  const Signature wanted =
      mapped(elements, [](const ElementType& element) { return TensorType{element, {}}; });
  const Signature found = mapped(ids, [&](NodeId id) { return region.nodes[id].type; });
  if (found != wanted) {
    fail(error(codes::type_mismatch, "the ", attribute, " of ", check.name, " must ", verb,
               " the scalars ", elements, ", not ", found)
             .in_field(attribute)
             .expecting(wanted, found));
  }
}

}  // namespace

void check_region(const Check& check, std::string_view attribute, const ElementTypes& arguments,
                  const ElementTypes& results) {
  const Program& region = region_of(check.node, attribute);
  check_side(check, attribute, "take", region.inputs, arguments);
  check_side(check, attribute, "return", region.outputs, results);
  for (const Node& node : region.nodes) {
    if (!can_run_on_many(node)) {
      fail(error(codes::unsupported, "the ", attribute, " of ", check.name,
                 " may hold only elementwise operations on scalars, but has ", node.kind,
                 " of type ", node.type)
               .in_field(attribute));
    }
  }
}

Tensors run_region(const Program& region, std::span<const Tensor> arguments,
                   Arithmetic& arithmetic) {
  const Shape& shape = arguments[0].shape();
  std::vector<std::optional<Tensor>> values(region.nodes.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    values[region.inputs[i]] = arguments[i];
  }
  const auto values_of = [&](const NodeIds& ids) {
    return mapped(ids, [&](NodeId id) { return *values[id]; });
  };
  for (NodeId id = 0; id < region.nodes.size(); ++id) {
    const Node& node = region.nodes[id];
    const Operator& definition = operator_of(node);
    if (is_identity(node, definition)) {
      values[id] = values[node.parents[0]];
    } else if (!values[id]) {
      const Tensors operands = values_of(node.parents);
      values[id] =
          broadcast(definition.kernel({node, operands, region.weights_of(id), arithmetic}), shape);
    }
  }
  return values_of(region.outputs);
}

}  // namespace ulpscope::ops
