// Operators that move words and change none.

#include <utility>

#include "ops/families.hpp"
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

Indices swapped_axes(const Node& node, Index rank) {
  Indices order = indices_below(rank);
  std::swap(order[node.integer("axis1")], order[node.integer("axis2")]);
  return order;
}

Shape transpose_shape(const Check& check) {
  checked_axis(check, "axis1");
  checked_axis(check, "axis2");
  return check.shape().at(swapped_axes(check.node, check.shape().rank()));
}

Shape broadcast_shape(const Check& check) {
  require_operand_shape(check, "from_shape");
  Shape target{check.node.list("to_shape")};
  if (broadcast_shapes(check.shape(), target) != target) {
    fail(error(codes::shape_mismatch, check.name, " cannot stretch ", check.shape(), " to ", target,
               ": lined up at the right, each extent must be equal or 1")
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

Tensor transpose_kernel(const Call& call) {
  return permute(call.operand(), swapped_axes(call.node, call.operand().rank()));
}

Tensor slice_kernel(const Call& call) {
  const Node& node = call.node;
  return slice(call.operand(), node.integer("axis"), node.integer("start"), node.integer("length"));
}

}  // namespace

Operators layout() {
  using enum AttributeType;
  return moving({
      {.kind = "detach",
       .tag = "id",
       .description = "The operand itself",
       .parents = {1},
       .domain = Domain::all,
       .shape_rule = common_shape,
       .kernel = [](const Call& call) { return call.operand(); }},
      {.kind = "permute",
       .tag = "perm",
       .description = "Puts the axes in another order",
       .parents = {1},
       .attributes = {{"perm", naturals}},
       .domain = Domain::all,
       .shape_rule = permute_shape,
       .kernel = [](const Call& call) { return permute(call.operand(), call.node.list("perm")); }},
      {.kind = "transpose",
       .tag = "swap",
       .description = "Swaps two axes",
       .parents = {1},
       .attributes = {{"axis1", natural}, {"axis2", natural}},
       .domain = Domain::all,
       .shape_rule = transpose_shape,
       .kernel = transpose_kernel},
      {.kind = "broadcast_to",
       .tag = "bcast",
       .description = "Repeats the operand along new leading axes and axes of extent 1",
       .parents = {1},
       .attributes = {{"from_shape", naturals}, {"to_shape", naturals}},
       .domain = Domain::all,
       .shape_rule = broadcast_shape,
       .kernel = [](const Call& call) { return broadcast(call.operand(), call.shape()); }},
      {.kind = "reshape",
       .tag = "shape",
       .description = "The same elements, in row-major order, in another shape",
       .parents = {1},
       .attributes = {{"in_shape", naturals}, {"out_shape", naturals}},
       .domain = Domain::all,
       .shape_rule = reshape_shape,
       .kernel = reshape_kernel},
      {.kind = "flatten",
       .tag = "flat",
       .description = "All the elements as one vector",
       .parents = {1},
       .attributes = {{"value_shape", naturals}},
       .domain = Domain::all,
       .shape_rule = flatten_shape,
       .kernel = reshape_kernel},
      {.kind = "concat",
       .tag = "cat",
       .description = "Joins the operands along one axis",
       .parents = {2, ParentCount::unlimited},
       .attributes = {{"axis", natural}},
       .domain = Domain::all,
       .shape_rule = concat_shape,
       .kernel =
           [](const Call& call) { return concatenate(call.operands, call.node.integer("axis")); }},
      {.kind = "slice",
       .tag = "slice",
       .description = "A run of consecutive indices along one axis",
       .parents = {1},
       .attributes = {{"axis", natural}, {"start", natural}, {"length", natural}},
       .domain = Domain::all,
       .shape_rule = slice_shape,
       .kernel = slice_kernel},
  });
}

}  // namespace ulpscope::ops
