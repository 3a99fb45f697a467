#pragma once

// Spelling one node out as nodes that StableHLO has.

#include <cstdint>
#include <string_view>

#include "engine/steps.hpp"

namespace ulpscope::stablehlo {

/// A node of the source, and short ways to add the nodes that replace it. Operands broadcast as in
/// NumPy, and numbers have the node's element type.
class Composer {
 public:
  /// `node` is node `id` of the source, with its parents' replacements for parents.
  Composer(Builder& builder, const Program& source, NodeId id, const Node& node)
      : builder_{builder}, source_{source}, id_{id}, node_{node} {}

  /// For the nodes of a region of this node.
  [[nodiscard]] Composer within(Builder& region) const { return {region, source_, id_, node_}; }

  [[nodiscard]] Builder& builder() const { return builder_; }
  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] NodeId operand(std::size_t index = 0) const { return node_.parents[index]; }
  [[nodiscard]] const ElementType& element() const { return node_.type.element; }
  [[nodiscard]] const Shape& shape() const { return node_.type.shape; }
  [[nodiscard]] Shape shape(NodeId x) const { return builder_.shape_of(x); }

  [[nodiscard]] bool saturates() const { return node_.arithmetic.rounding.saturates; }
  [[nodiscard]] bool reads_quantised_operands() const;

  /// One that the file lacks becomes a constant with no data.
  NodeId weight(std::string_view name) const;
  [[nodiscard]] const Tensor* find_weight(std::string_view name) const;

  NodeId scalar(const ElementType& type, const Word& word) const;
  NodeId number(std::uint64_t numerator, std::uint64_t denominator = 1) const;
  /// What starts a maximum: -∞, or the lowest number where there is none.
  NodeId lowest() const;

  /// Where the node saturates, so does this.
  NodeId apply(std::string_view kind, NodeIds operands) const;
  NodeId add(NodeId x, NodeId y) const { return apply("add", {x, y}); }
  NodeId subtract(NodeId x, NodeId y) const { return apply("sub", {x, y}); }
  NodeId multiply(NodeId x, NodeId y) const { return apply("mul_elem", {x, y}); }
  NodeId divide(NodeId x, NodeId y) const { return apply("ulpscope.divide", {x, y}); }
  NodeId compare(NodeId x, Comparison comparison, NodeId y) const;
  NodeId is_nan(NodeId x) const { return compare(x, Comparison::not_equal, x); }
  NodeId is_finite(NodeId x) const;
  NodeId select(NodeId mask, NodeId if_true, NodeId if_false) const;
  /// sqrt(maximum(x, 0))
  NodeId clamped_root(NodeId x) const;
  /// To nearest, but to the largest number in place of what lies beyond it.
  NodeId saturating_convert(NodeId x, const Format& format) const;
  /// To nearest, and saturating if the node does.
  NodeId rounded(NodeId x, const Format& format) const;
  /// The largest number in place of an infinity.
  NodeId within_range(NodeId x) const;

  NodeId stretch(NodeId x, const Shape& to) const;
  NodeId reshape(NodeId x, const Shape& to) const { return steps::reshape(builder_, x, to); }
  /// The same elements with `count` more axes of extent 1 at the end.
  NodeId with_trailing_axes(NodeId x, Index count) const;

  NodeId dot(NodeId lhs, NodeId rhs, const steps::AxisPairs& contracting,
             const steps::AxisPairs& batching = {}) const;

  /// Reduces axes, which stay with extent 1.
  NodeId fold(NodeId x, NodeId initial, const Indices& axes, std::string_view combiner) const;
  NodeId sum(NodeId x, const Indices& axes) const { return fold(x, number(0), axes, "add"); }
  NodeId mean(NodeId x, const Indices& axes) const;

 private:
  [[nodiscard]] NodeIds in_one_shape(NodeIds operands) const;
  NodeId saturated(std::string_view kind, const NodeIds& operands, NodeId result) const;

  Builder& builder_;
  const Program& source_;
  NodeId id_;
  const Node& node_;
};

/// Whether this elementwise operation of StableHLO can overflow.
bool can_overflow(std::string_view kind);

/// Adds the nodes that stand for the composer's, and gives the one with its result.
using Expansion = NodeId (*)(const Composer&);

// Each is null for a kind that it does not have, and is defined in the file of its name.
Expansion pointwise_expansion(std::string_view kind);
Expansion layer_expansion(std::string_view kind);

}  // namespace ulpscope::stablehlo
