#pragma once

// Samples that go through each node together. Constants are then computed once for them all, and a
// weight meets many rows in one product. Each sample gets the words that it would get alone.

#include <functional>
#include <span>
#include <vector>

#include "engine/interpreter.hpp"

namespace ulpscope {

/// By sample: its arguments, or its outputs.
using SampleOutputs = std::vector<std::vector<Tensor>>;

/// Consecutive samples. A value that differs among them has a first axis more than its node, and
/// one that they share has not. An `Execution` takes either.
struct Stack {
  std::size_t first = 0;
  Index count = 1;
  std::vector<Tensor> arguments;

  /// By sample, the values of these nodes.
  [[nodiscard]] SampleOutputs split(const Program& program, const NodeIds& ids,
                                    std::span<const Tensor> values) const;
};

inline bool is_stacked(const Node& node, const Tensor& value) {
  return value.rank() > node.type.shape.rank();
}

/// The part of a node's value that belongs to one sample of its stack.
Tensor sample_of(const Node& node, const Tensor& value, Index sample);

/// Calls `work` on all the samples in order, as many at a time as fit a fixed amount of memory. If
/// it calls `fail` on several, each is taken again alone, so that the fault is that of one sample.
/// So `work` must leave no trace until it can no longer fail.
void for_each_stack(const Program& program, const SampleOutputs& samples,
                    const std::function<void(const Stack&)>& work);

/// `evaluate_node` for operands that may be stacked.
Tensor evaluate_for_stack(const Program& program, NodeId id, std::span<const Tensor> operands,
                          Arithmetic& arithmetic);

}  // namespace ulpscope
