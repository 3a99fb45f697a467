#include "engine/steps.hpp"

#include <utility>

#include "ops/order.hpp"

namespace ulpscope::steps {

NodeId reshape(Builder& builder, NodeId x, const Shape& shape) {
  const Shape from = builder.shape_of(x);
  if (from == shape) {
    return x;
  }
  return builder.add("reshape", {x},
                     {{"in_shape", from.extents()}, {"out_shape", shape.extents()}});
}

NodeId permute(Builder& builder, NodeId x, const Indices& order) {
  if (order == indices_below(builder.shape_of(x).rank())) {
    return x;
  }
  return builder.add("permute", {x}, {{"perm", order}});
}

NodeId broadcast(Builder& builder, NodeId x, const Shape& shape, const Indices& axes) {
  if (builder.shape_of(x) == shape && axes == indices_below(shape.rank())) {
    return x;
  }
  return builder.add_typed("ulpscope.broadcast", {x}, {{"broadcast_dimensions", axes}},
                           {builder.element_of(x), shape});
}

NodeId broadcast(Builder& builder, NodeId x, const Shape& shape) {
  const Shape from = builder.shape_of(x);
  if (from == shape) {
    return x;
  }
  return builder.add("broadcast_to", {x},
                     {{"from_shape", from.extents()}, {"to_shape", shape.extents()}});
}

NodeId slice(Builder& builder, NodeId x, Index axis, Index start, Index limit, Index stride) {
  const Shape shape = builder.shape_of(x);
  if (start == 0 && limit == shape[axis] && stride == 1) {
    return x;
  }
  const auto on_axis = [&](Index elsewhere, Index value) {
    return Shape{Indices(shape.extents().size(), elsewhere)}.with(axis, value).extents();
  };
  return builder.add("ulpscope.slice", {x},
                     {{"start_indices", on_axis(0, start)},
                      {"limit_indices", shape.with(axis, limit).extents()},
                      {"strides", on_axis(1, stride)}});
}

NodeId iota(Builder& builder, const TensorType& type, Index axis) {
  return builder.add_typed("ulpscope.iota", {}, {{"iota_dimension", axis}}, type);
}

NodeId convert(Builder& builder, NodeId x, const ElementType& element) {
  if (builder.element_of(x) == element) {
    return x;
  }
  if (element.is_float()) {
    return builder.add("cast", {x}, {{"rounding", std::string{"nearestEven"}}}, element);
  }
  return builder.add("ulpscope.convert", {x}, {}, element);
}

NodeId compare(Builder& builder, NodeId x, Comparison comparison, NodeId y) {
  const std::string direction{ops::comparison_names[std::to_underlying(comparison)]};
  return builder.add("ulpscope.compare", {x, y}, {{"comparison_direction", direction}},
                     ElementType::boolean());
}

NodeId select(Builder& builder, NodeId mask, NodeId if_true, NodeId if_false) {
  return builder.add("ulpscope.select", {mask, if_true, if_false}, {}, builder.element_of(if_true));
}

NodeId reduce(Builder& builder, NodeId x, NodeId initial, const Indices& axes,
              std::string_view combiner) {
  return builder.add("ulpscope.reduce", {x, initial},
                     {{"dimensions", axes}, {"combiner", std::string{combiner}}});
}

Attributes dot_attributes(const AxisPairs& contracting, const AxisPairs& batching) {
  return {{"lhs_batching_dimensions", batching.lhs},
          {"rhs_batching_dimensions", batching.rhs},
          {"lhs_contracting_dimensions", contracting.lhs},
          {"rhs_contracting_dimensions", contracting.rhs}};
}

NodeId dot(Builder& builder, NodeId lhs, NodeId rhs, const AxisPairs& contracting,
           const AxisPairs& batching) {
  return builder.add("ulpscope.dot", {lhs, rhs}, dot_attributes(contracting, batching));
}

}  // namespace ulpscope::steps
