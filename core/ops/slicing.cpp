// Stretching, cutting and padding on all axes at once.

#include <algorithm>

#include "ops/bits.hpp"
#include "ops/families.hpp"
#include "ops/footprint.hpp"
#include "ops/geometry.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

Shape broadcast_in_dim_shape(const Check& check) {
  const Shape& from = check.shape();
  const Shape& to = check.node.type.shape;
  checked_list(check, "broadcast_dimensions", from.rank());
  const Indices& axes = checked_axes(check, "broadcast_dimensions", to);
  for (Index axis = 0; axis < from.rank(); ++axis) {
    if (from[axis] != 1 && from[axis] != to[axes[axis]]) {
      fail(error(codes::shape_mismatch, check.name, " cannot stretch axis ", axis, " of ", from,
                 " to axis ", axes[axis], " of ", to, ": the dimension must be equal or 1")
               .in_field("broadcast_dimensions")
               .expecting(to[axes[axis]], from[axis]));
    }
  }
  return to;
}

Tensor broadcast_kernel(const Call& call) {
  return broadcast(call.operand(), call.shape(), call.node.list("broadcast_dimensions"));
}

Shape strided_slice_shape(const Check& check) {
  const Shape& shape = check.shape();
  const Indices& starts = checked_list(check, "start_indices", shape.rank());
  const Indices& limits = checked_list(check, "limit_indices", shape.rank());
  const Indices& strides = checked_list(check, "strides", shape.rank());
  require_positive(check, "strides");
  Indices extents;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    if (starts[axis] > limits[axis] || limits[axis] > shape[axis]) {
      const std::string range = text(starts[axis], ":", limits[axis]);
      fail(error(codes::invalid_attribute, check.name, " cannot take ", range, " from axis ", axis,
                 " of ", shape)
               .in_field("limit_indices")
               .expecting(text("a range within 0:", shape[axis]), range));
    }
    extents.push_back(Slide{.stride = strides[axis]}.count(limits[axis] - starts[axis]));
  }
  return Shape{extents};
}

Tensor strided_slice_kernel(const Call& call) {
  Tensor result = call.operand();
  for (Index axis = 0; axis < result.rank(); ++axis) {
    result = slice(result, axis, call.node.list("start_indices")[axis], call.shape()[axis],
                   call.node.list("strides")[axis]);
  }
  return result;
}

void trace_strided_slice(Tracer& trace) {
  Footprint& found = trace.found;
  found.result = trace.wanted;
  for (Index axis = 0; axis < trace.rank(); ++axis) {
    const auto [start, count] = trace.wanted[axis];
    const Index stride = trace.node.list("strides")[axis];
    found.operands[0][axis] = {trace.node.list("start_indices")[axis] + (start * stride),
                               ((count - 1) * stride) + 1};
  }
  found.attributes.set("start_indices", Indices(trace.wanted.size(), 0));
  found.attributes.set("limit_indices", shape_of(found.operands[0]).extents());
}

Shape reverse_shape(const Check& check) {
  checked_axes(check, "dimensions", check.shape());
  return check.shape();
}

Tensor reverse_kernel(const Call& call) {
  return reversed(call.operand(), call.node.list("dimensions"));
}

std::vector<Padding> edge_paddings_of(const Node& node) {
  std::vector<Padding> paddings(node.list("interior_padding").size());
  for (std::size_t axis = 0; axis < paddings.size(); ++axis) {
    paddings[axis] = {node.list("edge_padding_low")[axis], node.list("edge_padding_high")[axis],
                      node.list("interior_padding")[axis]};
  }
  return paddings;
}

Shape pad_shape(const Check& check) {
  const Shape& shape = check.shape();
  require_scalar(check, 1, "padding value");
  for (const char* const list : {"edge_padding_low", "edge_padding_high", "interior_padding"}) {
    checked_list(check, list, shape.rank());
  }
  Indices extents;
  for (const Padding& padding : edge_paddings_of(check.node)) {
    const Index axis = std::ssize(extents);
    extents.push_back(padding.padded(shape[axis]));
    if (extents.back() < 0) {
      fail(error(codes::invalid_attribute, check.name, " removes more than all of axis ", axis,
                 " of ", shape)
               .in_field("edge_padding_low")
               .expecting("a dimension of at least 0", extents.back()));
    }
  }
  return Shape{extents};
}

Tensor pad_kernel(const Call& call) {
  return pad(call.operand(), edge_paddings_of(call.node), call.operand(1).at(0));
}

/// The operands from `first` on are one scalar for each axis, and the piece fits the first operand.
void check_piece(const Check& check, std::size_t first, const Shape& piece) {
  const Shape& shape = check.shape();
  const auto count = static_cast<Index>(check.operands.size() - first);
  if (count != shape.rank()) {
    fail(error(codes::parent_count, check.name, " needs a start for each axis of ", shape,
               ", but has ", count)
             .in_field("parents")
             .expecting(shape.rank(), count));
  }
  for (std::size_t i = first; i < check.operands.size(); ++i) {
    require_scalar(check, i, "start index");
  }
  if (!std::ranges::equal(piece, shape, std::less_equal{})) {
    fail(error(codes::shape_mismatch, check.name, " cannot fit a piece of shape ", piece, " into ",
               shape)
             .expecting(text("at most ", shape), piece));
  }
}

template <std::size_t First>
void piece_types(const Check& check) {
  for (std::size_t i = 0; i < check.operands.size(); ++i) {
    if (i >= First) {
      require_integer_operand(check, i);
    }
    require_operand_type(check, i, i < First ? check.node.type.element : check.element(First));
  }
}

/// Where a piece lies in a layout of the first operand. A start that is out of range is clamped.
Layout piece_of(Layout whole, const Shape& piece, std::span<const Tensor> starts) {
  for (Index axis = 0; axis < piece.rank(); ++axis) {
    const Tensor& start = starts[axis];
    const Index index = index_value(start.element_type(), start.at(0));
    whole.offset +=
        std::clamp<Index>(index, 0, whole.shape[axis] - piece[axis]) * whole.strides[axis];
  }
  whole.shape = piece;
  return whole;
}

Shape dynamic_slice_shape(const Check& check) {
  Shape piece{checked_list(check, "slice_sizes", check.shape().rank())};
  check_piece(check, 1, piece);
  return piece;
}

Tensor dynamic_slice(const Call& call) {
  const Tensor& x = call.operand();
  return x.view(piece_of(x.layout(), call.shape(), call.operands.subspan(1)));
}

Shape dynamic_update_shape(const Check& check) {
  check_piece(check, 2, check.shape(1));
  return check.shape();
}

Tensor dynamic_update_slice(const Call& call) {
  const Tensor& update = call.operand(1);
  if (update.element_count() == 0) {
    return call.operand();
  }
  TensorBuffer result{call.element(), call.shape()};
  result.place(call.operand(), result.layout());
  result.place(update, piece_of(result.layout(), update.shape(), call.operands.subspan(2)));
  return std::move(result).finish();
}

Shape iota_shape(const Check& check) {
  checked_axis({check.node, check.name, {&check.node.type, 1}}, "iota_dimension");
  return check.node.type.shape;
}

Tensor iota(const Call& call) {
  const Index axis = call.node.integer("iota_dimension");
  const Tensor line = call.arithmetic.cast(places_of({call.shape()[axis]}), call.element());
  return broadcast(line, call.shape(), {axis});
}

}  // namespace

Operators slicing() {
  using enum AttributeType;
  return {
      view("ulpscope.broadcast", "bcast",
           "Puts the operand's axes in the listed places, and repeats along the rest",
           broadcast_kernel,
           {.attributes = {{"broadcast_dimensions", naturals}},
            .shape_rule = broadcast_in_dim_shape,
            .footprint = trace_broadcast}),
      view("ulpscope.slice", "slice",
           "Evenly spaced indices of each axis, from a start up to a limit", strided_slice_kernel,
           {.attributes = {{"start_indices", naturals},
                           {"limit_indices", naturals},
                           {"strides", bounds}},
            .shape_rule = strided_slice_shape,
            .footprint = trace_strided_slice}),
      view("ulpscope.reverse", "flip", "Reverses the listed axes", reverse_kernel,
           {.attributes = {{"dimensions", naturals}}, .shape_rule = reverse_shape}),
      view("ulpscope.pad", "pad",
           "Puts a scalar around and between the elements. A negative edge cuts", pad_kernel,
           {.parents = {2},
            .attributes = {{"edge_padding_low", integers},
                           {"edge_padding_high", integers},
                           {"interior_padding", naturals}},
            .shape_rule = pad_shape,
            .is_linear = true}),
      view("ulpscope.dynamic_slice", "dslice",
           "A piece of fixed shape, whose starts are scalar operands", dynamic_slice,
           {.parents = {1, ParentCount::unlimited},
            .attributes = {{"slice_sizes", naturals}},
            .shape_rule = dynamic_slice_shape,
            .type_rule = piece_types<1>}),
      movement("ulpscope.dynamic_update_slice", "update",
               "The first operand with the second written over it, from scalar starts",
               dynamic_update_slice,
               {.parents = {2, ParentCount::unlimited},
                .shape_rule = dynamic_update_shape,
                .type_rule = piece_types<2>}),
      {.kind = "ulpscope.iota",
       .tag = "iota",
       .description = "Each element's own index along one axis",
       .attributes = {{"iota_dimension", natural}},
       .domain = Domain::numbers,
       .shape_rule = iota_shape,
       .kernel = iota},
  };
}

}  // namespace ulpscope::ops
