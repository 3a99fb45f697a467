#pragma once

// The nodes that every lowering needs, with their attributes filled in. Where a step would change
// nothing, it adds no node.

#include <string_view>

#include "engine/builder.hpp"

namespace ulpscope::steps {

NodeId reshape(Builder& builder, NodeId x, const Shape& shape);

/// Axis i of the result is axis `order[i]` of the operand.
NodeId permute(Builder& builder, NodeId x, const Indices& order);

/// Axis i of the operand becomes axis `axes[i]` of the result.
NodeId broadcast(Builder& builder, NodeId x, const Shape& shape, const Indices& axes);

/// NumPy's rule: axes line up at the right.
NodeId broadcast(Builder& builder, NodeId x, const Shape& shape);

/// From `start` up to `limit` along one axis.
NodeId slice(Builder& builder, NodeId x, Index axis, Index start, Index limit, Index stride = 1);

NodeId iota(Builder& builder, const TensorType& type, Index axis);

/// To nearest. Floats become integers toward zero, and bool means "not zero".
NodeId convert(Builder& builder, NodeId x, const ElementType& element);

NodeId compare(Builder& builder, NodeId x, Comparison comparison, NodeId y);

NodeId select(Builder& builder, NodeId mask, NodeId if_true, NodeId if_false);

/// `combiner` is "add", "multiply", "maximum", "minimum", "and", "or" or "xor".
NodeId reduce(Builder& builder, NodeId x, NodeId initial, const Indices& axes,
              std::string_view combiner);

/// Axes of the two operands of a product, in pairs.
struct AxisPairs {
  Indices lhs;
  Indices rhs;
};

Attributes dot_attributes(const AxisPairs& contracting, const AxisPairs& batching);

/// The result has the batch axes, then the others of `lhs`, then those of `rhs`.
NodeId dot(Builder& builder, NodeId lhs, NodeId rhs, const AxisPairs& contracting,
           const AxisPairs& batching = {});

}  // namespace ulpscope::steps
