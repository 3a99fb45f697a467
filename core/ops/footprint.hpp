#pragma once

// What a node reads to compute a piece of its result.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ops/box.hpp"
#include "ops/operator.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

struct Footprint {
  /// At least what was wanted. A softmax, for one, gives no less than a row.
  Box result;
  std::vector<Box> operands;
  /// Those that are not listed are read whole.
  std::map<std::string, Box> weights;
  /// Of a node that computes just `result`, from just these pieces.
  Attributes attributes;
};

/// No sum is shortened, so each element of the piece is computed as it was in the whole.
Footprint footprint_of(const Program& program, NodeId id, const Box& wanted);

/// What an operator's footprint rule sees. It starts from whole tensors, and narrows what it can.
struct Tracer : Check {
  const Weights& weights;
  const Box& wanted;
  Footprint found;

  /// Of the result.
  [[nodiscard]] Index rank() const { return node.type.shape.rank(); }

  /// An axis of the result is an axis of this operand, unless that is broadcast along it.
  void follow(Index axis, std::size_t operand, Index operand_axis);
  /// These axes are the same in the result and in every operand that is not a scalar.
  void follow_in_all(const Indices& axes);
  /// An axis of the result is the first of each weight. The attribute states its extent.
  void follow_in_weights(Index axis, std::string_view attribute);
  /// A window slides over the first operand, whose padding shrinks to what the piece reaches.
  void follow_window(Index axis, Index operand_axis, const Slide& slide, Index& low, Index& high);
};

// Rules that several families share.
void trace_elements(Tracer& trace);
/// It needs the whole of its `axis`, and follows the others.
void trace_lines(Tracer& trace);
void trace_broadcast(Tracer& trace);
void trace_reduction(Tracer& trace);

}  // namespace ulpscope
