// Subscripts, and the functions that only rearrange elements.

#include <algorithm>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/python_types.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

/// The indices that a subscript picks along one axis.
struct Span {
  Index start = 0;
  Index count = 0;
  Index step = 1;
};

struct Part {
  std::vector<Span> spans;
  /// Without the axes that an index picks from, and with those that `None` adds.
  Indices shape;
};

/// Python's rule: bounds count from the end if they are negative, and stop at the ends.
Span span_of_slice(const Expression& slice, Index extent, Variables& variables) {
  const auto given = [&](std::size_t i) -> std::optional<Index> {
    const Expression& bound = slice.operands[i];
    const bool is_absent = bound.kind == Kind::absent || bound.is_name("None");
    return is_absent ? std::nullopt : std::optional{variables.whole(bound)};
  };
  const Index step = given(2).value_or(1);
  if (step == 0) {
    refuse(slice, error(codes::invalid_attribute, "the step of a slice cannot be 0"));
  }
  const Index low = step > 0 ? 0 : -1;
  const Index high = extent + low;
  const auto bound = [&](std::size_t i, Index otherwise) {
    const auto index = given(i);
    return index ? std::clamp(*index < 0 ? *index + extent : *index, low, high) : otherwise;
  };
  const Index start = bound(0, step > 0 ? low : high);
  const Index stop = bound(1, step > 0 ? high : low);
  const Index length = std::max<Index>(step > 0 ? stop - start : start - stop, 0);
  const Index count = (length + std::abs(step) - 1) / std::abs(step);
  return {count > 0 ? start : 0, count, count > 1 ? step : 1};
}

bool is_mask(const Expression& subscript, Variables& variables) {
  if (subscript.kind == Kind::name) {
    const auto& value = variables.at(subscript).value;
    return value && value->element().is_bool();
  }
  return is_one_of(subscript.word,
                   {"==", "!=", "<", "<=", ">", ">=", "&", "|", "~", "isnan", "isinf", "isfinite"});
}

void refuse_if_mask(const Expression& whole, const Expression& subscript, Variables& variables) {
  if (is_mask(subscript, variables)) {
    refuse(subscript,
           error(codes::unsupported, "a mask cannot be a subscript, since each column might pick ",
                 "another number of elements")
               .with_fix(text("write where(", subscript.source, ", ", whole.source,
                              ", 0) to keep those elements, or where(", subscript.source,
                              ", value, ", whole.source, ") to replace them")));
  }
}

Part part_of(const Shape& shape, const Expression& subscripted, Variables& variables) {
  Part part;
  for (std::size_t i = 1; i < subscripted.operands.size(); ++i) {
    const Expression& subscript = subscripted.operands[i];
    if (subscript.is_name("None") || subscript.is_name("newaxis")) {
      part.shape.push_back(1);
      continue;
    }
    if (std::ssize(part.spans) == shape.rank()) {
      refuse(subscript, error(codes::rank_mismatch, "too many subscripts for the shape ", shape));
    }
    const Index extent = shape[std::ssize(part.spans)];
    if (subscript.kind == Kind::slice) {
      part.spans.push_back(span_of_slice(subscript, extent, variables));
      part.shape.push_back(part.spans.back().count);
      continue;
    }
    refuse_if_mask(subscripted.operands[0], subscript, variables);
    const Index index = variables.whole(subscript);
    if (index < -extent || index >= extent) {
      refuse(subscript, error(codes::invalid_attribute, "there is no index ", index,
                              " on an axis of size ", extent));
    }
    part.spans.push_back({.start = index < 0 ? index + extent : index, .count = 1});
  }
  for (const Index extent : shape.from(std::ssize(part.spans))) {
    part.spans.push_back({.count = extent});
    part.shape.push_back(extent);
  }
  return part;
}

Value reshaped(const Call& call) {
  const Value& x = call.operands[0];
  Indices extents = call.wholes("shape");
  if (const auto open = std::ranges::find(extents, -1); open != extents.end()) {
    *open = 1;
    *open = x.shape().element_count() / std::max<Index>(checked_shape(extents).element_count(), 1);
  }
  const Shape shape = checked_shape(extents);
  if (shape.element_count() != x.shape().element_count()) {
    fail(error(codes::shape_mismatch, "the ", counted(x.shape().element_count(), "element"), " of ",
               x.shape(), " cannot have the shape ", call.wholes("shape")));
  }
  return arrays::reshape(x, shape);
}

Value transposed(const Call& call) {
  const Value& x = call.operands[0];
  Indices order = call.wholes("axes");
  for (Index& axis : order) {
    axis = checked_axis(axis, x.rank());
  }
  if (order.empty()) {
    order = indices_below(x.rank());
    std::ranges::reverse(order);
  }
  return arrays::permute(x, order);
}

Value flipped(const Call& call) {
  Value x = call.operands[0];
  const bool has_axes = call.find("axis") != nullptr;
  for (const Index axis : has_axes ? call.wholes("axis") : indices_below(x.rank())) {
    x = arrays::reverse(x, checked_axis(axis, x.rank()));
  }
  return x;
}

void require_pieces(const Values& pieces) {
  if (pieces.empty()) {
    fail(error(codes::parent_count, "the list is empty"));
  }
}

Value concatenated(const Call& call) {
  require_pieces(call.operands);
  const Index axis = checked_axis(call.whole("axis"), call.operands[0].rank());
  return arrays::concatenate(of_one_type(call.operands), axis);
}

Value tiled(const Call& call) {
  const Value& given = call.operands[0];
  const Value x = given.rank() == 0 ? arrays::reshape(given, {1}) : given;
  return repeated(x, x.rank() - 1, x.rank() - 1, call.whole("reps"));
}

Value each_repeated(const Call& call) {
  const Value& given = call.operands[0];
  const Value x = call.find("axis") != nullptr ? given : flattened(given);
  const Index axis = checked_axis(call.whole("axis"), x.rank());
  return repeated(x, axis, axis + 1, call.whole("repeats"));
}

}  // namespace

Value flattened(const Value& x) { return arrays::reshape(x, {x.shape().element_count()}); }

Value repeated(const Value& x, Index axis, Index place, Index count) {
  const Shape shape = x.shape();
  const Shape spread = shape.before(place) + Shape{1} + shape.from(place);
  const Value copies = arrays::broadcast(arrays::reshape(x, spread),
                                         checked_shape(spread.with(place, count).extents()));
  return arrays::reshape(copies, shape.with(axis, saturating_multiply(shape[axis], count)));
}

Value stack(const Values& pieces, Index axis) {
  require_pieces(pieces);
  const Shape shape = pieces[0].shape();
  const Index place = checked_axis(axis, shape.rank() + 1);
  Values rows;
  for (const Value& piece : of_one_type(pieces)) {
    if (piece.shape() != shape) {
      fail(error(codes::shape_mismatch, "the items of a list must have one shape, but have ", shape,
                 " and ", piece.shape())
               .expecting(shape, piece.shape()));
    }
    rows.push_back(arrays::reshape(piece, shape.before(place) + Shape{1} + shape.from(place)));
  }
  return arrays::concatenate(rows, place);
}

Value read_part(const Value& x, const Expression& subscripted, Variables& variables) {
  const Part part = part_of(x.shape(), subscripted, variables);
  Value source = x;
  Indices starts;
  Indices limits;
  Indices strides;
  for (const auto& [start, count, step] : part.spans) {
    const Index axis = std::ssize(starts);
    source = step < 0 ? arrays::reverse(source, axis) : source;
    starts.push_back(step < 0 ? x.shape()[axis] - 1 - start : start);
    strides.push_back(std::abs(step));
    limits.push_back(starts.back() + ((count - 1) * strides.back()) + 1);
  }
  const Value picked =
      arrays::make("ulpscope.slice", {source},
                   {{"start_indices", starts}, {"limit_indices", limits}, {"strides", strides}});
  return arrays::reshape(picked, checked_shape(part.shape));
}

Bounds bounds_of_part(const Shape& shape, const Expression& subscripted, Variables& variables) {
  Bounds bounds;
  for (const auto& [start, count, step] : part_of(shape, subscripted, variables).spans) {
    const Index last = start + ((count - 1) * step);
    bounds.emplace_back(step > 0 ? start : last, step > 0 ? last : start);
  }
  return bounds;
}

Value with_part(const Value& x, const Expression& subscripted, Variables& variables,
                const Value& part) {
  const Part place = part_of(x.shape(), subscripted, variables);
  const Shape shape = checked_shape(place.shape);
  // Python does not broadcast into a list, but changes its length.
  const bool is_list = subscripted.operands.size() == 2 && part.rank() > 0 &&
                       list_depth(subscripted.operands[0], variables) > 0;
  const bool is_array = list_depth(subscripted.operands[0], variables) == 0;
  const bool keeps_type = is_array && !x.element().is_float() && x.element() != part.element();
  if (is_list && part.shape() != shape) {
    rewrite_variable_as_tensor(subscripted, variables);
  }
  if (keeps_type) {
    rewrite_variable_as_floats(subscripted, variables);
  }
  if (is_list ? part.shape() != shape : broadcast_shapes(shape, part.shape()) != shape) {
    fail(error(codes::shape_mismatch, "a value of the shape ", part.shape(),
               " does not fit a part of the shape ", shape)
             .expecting(shape, part.shape()));
  }
  // An array of bools or of indices keeps its type.
  Values operands = of_one_type({x, keeps_type ? arrays::convert(part, x.element()) : part});
  Indices counts;
  for (const auto& [start, count, step] : place.spans) {
    if (step != 1) {
      refuse(subscripted, error(codes::unsupported, "a slice that is set cannot have a step"));
    }
    counts.push_back(count);
    operands.push_back(arrays::integers(x.builder(), {start}, {}));
  }
  operands[1] = arrays::reshape(arrays::broadcast(operands[1], shape), Shape{counts});
  return arrays::make("ulpscope.dynamic_update_slice", operands);
}

Functions shape_functions() {
  return {
      {"array", "x", "The tensor that a list holds", 1,
       [](const Call& call) { return call.operands[0]; }},
      {"copy", "x", "x, apart from later changes to it", 1,
       [](const Call& call) { return call.operands[0]; }},
      {"reshape", "x, *shape", "The same elements in another shape. One dimension may be -1", 1,
       reshaped},
      {"flatten", "x", "The elements as a vector, in row-major order", 1,
       [](const Call& call) { return flattened(call.operands[0]); }},
      {"flip", "x, axis=None", "Reverses the order along axes", 1, flipped},
      {"transpose", "x, *axes", "Puts the axes in this order, or else reverses them", 1,
       transposed},
      {"concatenate", "tensors, axis=0", "Joins tensors along an axis", Function::list,
       concatenated},
      {"stack", "tensors, axis=0", "Joins tensors along a new axis", Function::list,
       [](const Call& call) { return stack(call.operands, call.whole("axis")); }},
      {"tile", "x, reps", "Repeats the whole of the last axis", 1, tiled},
      {"repeat", "x, repeats, axis=None", "Repeats each element", 1, each_repeated},
  };
}

}  // namespace ulpscope::formula
