#include "codecs/stablehlo/primitives.hpp"

#include <algorithm>

#include "codecs/stablehlo/composer.hpp"
#include "codecs/stablehlo/operations.hpp"
#include "codecs/stablehlo/settings.hpp"
#include "codecs/stablehlo/sums.hpp"
#include "codecs/stablehlo/types.hpp"
#include "engine/obstacles.hpp"
#include "graph/dataflow.hpp"
#include "ops/branch.hpp"
#include "ops/guard.hpp"
#include "ops/reducer.hpp"
#include "ops/table.hpp"

namespace ulpscope::stablehlo {
namespace {

/// MLIR can hold a constant with no data, and a tensor of any size.
void require_meaning(const Program& program, NodeId id) {
  auto obstacle = fault_of([&] { check_runnable(program, id); });
  if (obstacle && obstacle->code != codes::missing_weight &&
      obstacle->code != codes::limit_exceeded) {
    fail(std::move(*obstacle));
  }
}

/// Sorts a list of axes, and takes its partner along.
void sort_axes(Node& node, std::string_view list, std::string_view partner = {}) {
  const Shape axes{node.list(list)};
  Indices order = indices_below(axes.rank());
  std::ranges::sort(order, {}, [&](Index place) { return axes[place]; });
  node.attributes.set(list, axes.at(order).extents());
  if (!partner.empty()) {
    node.attributes.set(partner, Shape{node.list(partner)}.at(order).extents());
  }
}

/// XLA takes only accumulators of the operands' own type.
void convert_to_accumulators(Builder& builder, Node& node) {
  const std::vector<ElementType> types = ops::accumulator_types(node);
  const std::size_t count = types.size();
  const bool has_indices = node.kind == "ulpscope.scatter";
  for (std::size_t i = 0; i < node.parents.size(); ++i) {
    if (has_indices && i == count) {
      continue;
    }
    const ElementType& type = types[(has_indices && i > count ? i - 1 : i) % count];
    const ElementType found = builder.element_of(node.parents[i]);
    // A wider accumulator is valid as it stands, and must read back as it was.
    if (found.width() >= type.width()) {
      node.parents[i] = steps::convert(builder, node.parents[i], type);
    }
  }
}

/// Where the graph allows more than StableHLO does.
void tighten(const Builder& builder, Node& node) {
  if (node.kind == "ulpscope.gather") {
    sort_axes(node, "collapsed_slice_dims");
    sort_axes(node, "operand_batching_dims", "start_indices_batching_dims");
  } else if (node.kind == "ulpscope.scatter") {
    sort_axes(node, "inserted_window_dims");
    sort_axes(node, "input_batching_dims", "scatter_indices_batching_dims");
  } else if (node.kind == ops::branch_kind) {
    const ElementType selector = builder.element_of(node.parents[0]);
    if (selector.is_bool()) {
      node.parents = {node.parents[0], node.parents[1], node.parents.back()};
    } else if (selector != IntegerFormat{.is_signed = true, .width = 32}) {
      fail(error(codes::unsupported, "StableHLO has no branch on a selector of ", selector));
    }
  }
}

void rewrite_regions(Node& node) {
  for (const auto& [name, value] : Attributes{node.attributes}) {
    if (const auto* const region = std::get_if<Region>(&value)) {
      // A region computes with the arithmetic of its node.
      Program body = **region;
      for (Node& step : body.nodes) {
        step.arithmetic.rounding = node.arithmetic.rounding;
      }
      const Outcome<CheckedProgram> inner = in_primitives(body);
      if (!inner) {
        // The caller names the node that holds the region.
        fail({.code = inner.error()[0].code, .message = inner.error()[0].message});
      }
      node.attributes.set(name, inner->as_region());
    }
  }
}

NodeId rewrite(Builder& builder, const Program& program, NodeId id, Node node) {
  require_element_type(node.type.element);
  require_meaning(program, id);
  require_expressible_settings(node);
  const Composer composer{builder, program, id, node};
  if (node.kind == "const") {
    return composer.weight("value");
  }
  // The module names the arguments that it assumes, and a guard holds for those.
  if (ops::is_guard(node)) {
    return node.parents[0];
  }
  if (const Expansion expand = pointwise_expansion(node.kind)) {
    return expand(composer);
  }
  if (const Expansion expand = layer_expansion(node.kind)) {
    // A layer with no results may have a geometry that nothing else accepts.
    return node.type.shape.element_count() == 0
               ? builder.constant(Tensor::splat(node.type.element, node.type.shape, Word{}))
               : expand(composer);
  }
  const Row* const row = find_row_of_kind(node.kind);
  if (row == nullptr || !row->elements.include(node.type.element)) {
    fail(error(codes::unsupported, "StableHLO has nothing like ", node.kind, " on ",
               node.type.element));
  }
  if (can_overflow(node.kind)) {
    return composer.apply(node.kind, node.parents);
  }
  rewrite_regions(node);
  tighten(builder, node);
  const bool has_settings = node.arithmetic.sums.accumulator || composer.saturates();
  if (has_settings && has_sums(node) && !node.attributes.has("body")) {
    return add_sum(composer, node.kind, node.parents, node.attributes);
  }
  if (node.kind == "ulpscope.iota" && composer.saturates()) {
    return saturated_iota(composer);
  }
  node.attributes = with_saturating_body(composer, node.attributes, node.type.element);
  if (std::ranges::contains(operator_of(node).attributes, "combiner", &AttributeSpec::name)) {
    convert_to_accumulators(builder, node);
  }
  return builder.add_typed(node.kind, node.parents, node.attributes, node.type);
}

}  // namespace

Outcome<CheckedProgram> in_primitives(const Program& program) {
  Diagnostics refusals;
  Builder builder{program.origins, refusals};
  NodeIds copies(program.nodes.size());
  const auto attempt = [&](NodeId id, const auto& make_copy) {
    builder.set_origin(program.nodes[id].origin);
    if (auto fault = fault_of([&] { copies[id] = make_copy(program.nodes[id]); })) {
      if (!std::ranges::contains(refusals, fault->message, &Diagnostic::message)) {
        refusals.push_back(std::move(*fault).at(program.origin_of(id)));
      }
      copies[id] = builder.add_faulty(program.nodes[id].type);
    }
  };

  for (const NodeId id : program.inputs) {
    attempt(id, [&](const Node& node) {
      require_element_type(node.type.element);
      const auto* const assumed = std::get_if<Tensor>(node.attributes.find("assumed"));
      return assumed != nullptr ? builder.assumed_input(*assumed) : builder.input(node.type);
    });
  }
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (program.nodes[id].kind != "input") {
      attempt(id, [&](Node node) {
        node.parents = renumbered(node.parents, copies);
        return rewrite(builder, program, id, std::move(node));
      });
    }
  }
  if (auto checked = std::move(builder).finish(renumbered(program.outputs, copies))) {
    return *checked;
  }
  return std::unexpected{std::move(refusals)};
}

}  // namespace ulpscope::stablehlo
