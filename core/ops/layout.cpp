// Operators that move words and change none.

#include <algorithm>
#include <utility>

#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

Shape permute_shape(const Check& check) {
  checked_list(check, "perm", check.shape().rank());
  return check.shape().at(checked_axes(check, "perm", check.shape()));
}

/// A transpose names two axes, and a permute all.
Indices permutation_of(const Node& node, Index rank) {
  if (node.attributes.has("perm")) {
    return node.list("perm");
  }
  Indices order = indices_below(rank);
  std::swap(order[node.integer("axis1")], order[node.integer("axis2")]);
  return order;
}

Shape transpose_shape(const Check& check) {
  checked_axis(check, "axis1");
  checked_axis(check, "axis2");
  return check.shape().at(permutation_of(check.node, check.shape().rank()));
}

Shape broadcast_shape(const Check& check) {
  require_operand_shape(check, "from_shape");
  Shape target{check.node.list("to_shape")};
  if (broadcast_shapes(check.shape(), target) != target) {
    fail(error(codes::shape_mismatch, check.name, " cannot stretch ", check.shape(), " to ", target,
               ": lined up at the right, each dimension must be equal or 1")
             .in_field("to_shape")
             .expecting(text("a shape that ", check.shape(), " stretches to"), target));
  }
  return target;
}

Shape reshape_shape(const Check& check) {
  require_operand_shape(check, "in_shape");
  Shape target{check.node.list("out_shape")};
  // A target past the limits is reported as that by the checker.
  if (target.is_within_limits() && target.element_count() != check.shape().element_count()) {
    const std::string has = counted(check.shape().element_count(), "element");
    const std::string wants = counted(target.element_count(), "element");
    fail(error(codes::shape_mismatch, check.name, " cannot make ", check.shape(), ", with ", has,
               ", into ", target, ", with ", wants)
             .in_field("out_shape")
             .expecting(has, wants));
  }
  return target;
}

Shape flatten_shape(const Check& check) {
  require_operand_shape(check, "value_shape");
  return {check.shape().element_count()};
}

Shape concat_shape(const Check& check) {
  const Index axis = checked_axis(check, "axis");
  const Shape& first = check.shape();
  Index extent = 0;
  for (const auto& [element, shape] : check.operands) {
    if (shape.rank() != first.rank() || shape.with(axis, 0) != first.with(axis, 0)) {
      fail(error(shape.rank() != first.rank() ? codes::rank_mismatch : codes::shape_mismatch,
                 check.name, " along axis ", axis, " needs all the other axes to agree, but got ",
                 first, " and ", shape)
               .in_field("parents")
               .expecting(text(first, ", but for axis ", axis), shape));
    }
    extent = saturating_add(extent, shape[axis]);
  }
  return first.with(axis, extent);
}

Shape slice_shape(const Check& check) {
  const Index axis = checked_axis(check, "axis");
  const Index start = check.node.integer("start");
  const Index length = check.node.integer("length");
  if (start + length > check.shape()[axis]) {
    fail(error(codes::invalid_attribute, check.name, " takes ", counted(length, "element"),
               " from index ", start, ", but axis ", axis, " of ", check.shape(), " ends at ",
               check.shape()[axis])
             .in_field("length")
             .expecting(text("start + length of at most ", check.shape()[axis]), start + length));
  }
  return check.shape().with(axis, length);
}

Tensor reshape_kernel(const Call& call) { return reshape(call.operand(), call.shape()); }

Tensor permute_kernel(const Call& call) {
  return permute(call.operand(), permutation_of(call.node, call.operand().rank()));
}

Tensor slice_kernel(const Call& call) {
  const Node& node = call.node;
  return slice(call.operand(), node.integer("axis"), node.integer("start"), node.integer("length"));
}

void trace_permutation(Tracer& trace) {
  const Indices order = permutation_of(trace.node, trace.rank());
  for (Index axis = 0; axis < trace.rank(); ++axis) {
    trace.follow(axis, 0, order[axis]);
  }
}

/// The piece grows until it is a box in both shapes.
void trace_reshaped_run(Tracer& trace, Interval from, Interval to) {
  const Shape operand = trace.shape().between(from.start, from.end());
  const Shape result = trace.node.type.shape.between(to.start, to.end());
  const auto wanted = trace.wanted.begin() + static_cast<std::ptrdiff_t>(to.start);
  Box written{wanted, wanted + static_cast<std::ptrdiff_t>(to.count)};
  Box read;
  for (Box before; before != written;) {
    before = written;
    read = box_around(operand, elements_across(result, written));
    written = box_around(result, elements_across(operand, read));
  }
  std::ranges::copy(read, &trace.found.operands[0][from.start]);
  std::ranges::copy(written, &trace.found.result[to.start]);
}

/// The axes fall into runs that hold as many elements in the operand as in the result.
void trace_reshape(Tracer& trace) {
  const Shape& operand = trace.shape();
  const Shape& result = trace.node.type.shape;
  Interval from;
  Interval to;
  while (from.end() < operand.rank() && to.end() < result.rank()) {
    from = {from.end(), 1};
    to = {to.end(), 1};
    while (const Index excess = operand.before(from.end()).element_count() -
                                result.before(to.end()).element_count()) {
      ++(excess < 0 ? from : to).count;
    }
    trace_reshaped_run(trace, from, to);
  }
}

void trace_slice(Tracer& trace) {
  const Index axis = trace.node.integer("axis");
  trace.found.result = trace.found.operands[0] = trace.wanted;
  trace.found.operands[0][axis].start += trace.node.integer("start");
  trace.found.attributes.set("start", Index{0});
  trace.found.attributes.set("length", trace.wanted[axis].count);
}

}  // namespace

Operators layout() {
  using enum AttributeType;
  return {
      view("detach", "id", "The operand itself", [](const Call& call) { return call.operand(); },
           {.footprint = trace_elements, .keeps_order = true}),
      view("permute", "perm", "Puts the axes in another order", permute_kernel,
           {.attributes = {{"perm", naturals}},
            .shape_rule = permute_shape,
            .footprint = trace_permutation}),
      view("transpose", "swap", "Swaps two axes", permute_kernel,
           {.attributes = {{"axis1", natural}, {"axis2", natural}},
            .shape_rule = transpose_shape,
            .footprint = trace_permutation}),
      view("broadcast_to", "bcast", "Repeats the operand along new leading axes and axes of size 1",
           [](const Call& call) { return broadcast(call.operand(), call.shape()); },
           {.attributes = {{"from_shape", naturals}, {"to_shape", naturals}},
            .shape_rule = broadcast_shape,
            .footprint = trace_broadcast}),
      view("reshape", "shape", "The same elements, in row-major order, in another shape",
           reshape_kernel,
           {.attributes = {{"in_shape", naturals}, {"out_shape", naturals}},
            .shape_rule = reshape_shape,
            .footprint = trace_reshape,
            .keeps_order = true}),
      view("flatten", "flat", "All the elements as one vector", reshape_kernel,
           {.attributes = {{"value_shape", naturals}},
            .shape_rule = flatten_shape,
            .footprint = trace_reshape,
            .keeps_order = true}),
      movement(
          "concat", "cat", "Joins the operands along one axis",
          [](const Call& call) { return concatenate(call.operands, call.node.integer("axis")); },
          {.parents = {2, ParentCount::unlimited},
           .attributes = {{"axis", natural}},
           .shape_rule = concat_shape,
           .is_linear = true,
           .footprint = trace_lines,
           .positive = Positive::like_result}),
      view("slice", "slice", "A run of consecutive indices along one axis", slice_kernel,
           {.attributes = {{"axis", natural}, {"start", natural}, {"length", natural}},
            .shape_rule = slice_shape,
            .footprint = trace_slice}),
  };
}

}  // namespace ulpscope::ops
