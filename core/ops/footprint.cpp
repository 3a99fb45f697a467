#include "ops/footprint.hpp"

#include <algorithm>
#include <utility>

#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// An artifact's attributes repeat the shapes of operand and result.
void restate_shapes(Footprint& footprint) {
  const auto restate = [&](std::string_view attribute, const Box& box) {
    if (footprint.attributes.has(attribute)) {
      footprint.attributes.set(attribute, shape_of(box).extents());
    }
  };
  for (const char* const attribute : {"from_shape", "in_shape", "value_shape"}) {
    restate(attribute, footprint.operands.empty() ? footprint.result : footprint.operands[0]);
  }
  for (const char* const attribute : {"to_shape", "out_shape"}) {
    restate(attribute, footprint.result);
  }
}

}  // namespace

Footprint footprint_of(const Program& program, NodeId id, const Box& wanted) {
  const Node& node = program.nodes[id];
  std::vector<TensorType> operands;
  Footprint whole{.result = whole_box(node.type.shape), .attributes = node.attributes};
  for (const NodeId parent : node.parents) {
    operands.push_back(program.nodes[parent].type);
    whole.operands.push_back(whole_box(operands.back().shape));
  }
  const Operator& definition = operator_of(node);
  const auto rule = definition.is_elementwise ? trace_elements : definition.footprint;
  if (rule == nullptr || node.type.shape.element_count() == 0) {
    return whole;
  }
  Tracer trace{{node, node.kind, operands}, program.weights_of(id), wanted, std::move(whole)};
  rule(trace);
  restate_shapes(trace.found);
  return std::move(trace.found);
}

void Tracer::follow(Index axis, std::size_t operand, Index operand_axis) {
  found.result[axis] = wanted[axis];
  if (shape(operand)[operand_axis] == node.type.shape[axis]) {
    found.operands[operand][operand_axis] = wanted[axis];
  }
}

void Tracer::follow_in_all(const Indices& axes) {
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    for (const Index axis : shape(operand).rank() == rank() ? axes : Indices{}) {
      follow(axis, operand, axis);
    }
  }
}

void Tracer::follow_in_weights(Index axis, std::string_view attribute) {
  found.result[axis] = wanted[axis];
  found.attributes.set(attribute, wanted[axis].count);
  for (const auto& [weight_name, weight] : weights) {
    if (weight.value.rank() > 0) {
      Box& box = found.weights[weight_name] = whole_box(weight.value.shape());
      box[0] = wanted[axis];
    }
  }
}

void Tracer::follow_window(Index axis, Index operand_axis, const Slide& slide, Index& low,
                           Index& high) {
  const Index first = (wanted[axis].start * slide.stride) - low;
  const Index end = first + ((wanted[axis].count - 1) * slide.stride) + slide.span();
  const Index start = std::max<Index>(first, 0);
  const Index count = std::min(end, shape()[operand_axis]) - start;
  if (count > 0) {
    found.result[axis] = wanted[axis];
    found.operands[0][operand_axis] = {start, count};
    low = start - first;
    high = end - start - count;
  }
}

void trace_elements(Tracer& trace) { trace.follow_in_all(indices_below(trace.rank())); }

void trace_lines(Tracer& trace) {
  trace.follow_in_all(trace.node.type.shape.other_axes({trace.node.integer("axis")}));
}

void trace_broadcast(Tracer& trace) {
  trace.found.result = trace.wanted;
  const Index rank = trace.shape().rank();
  const auto* const listed =
      std::get_if<Indices>(trace.node.attributes.find("broadcast_dimensions"));
  for (Index axis = 0; axis < rank; ++axis) {
    trace.follow(listed != nullptr ? (*listed)[axis] : axis + trace.rank() - rank, 0, axis);
  }
}

void trace_reduction(Tracer& trace) {
  const Node& node = trace.node;
  const Indices others =
      trace.shape().other_axes(node.list(node.attributes.has("axes") ? "axes" : "dimensions"));
  const bool keeps_axes = trace.rank() == trace.shape().rank();
  // The last operands of a general reduction are its initial values.
  for (std::size_t operand = 0; operand < (node.parents.size() + 1) / 2; ++operand) {
    for (Index place = 0; place < std::ssize(others); ++place) {
      trace.follow(keeps_axes ? others[place] : place, operand, others[place]);
    }
  }
}

}  // namespace ulpscope
