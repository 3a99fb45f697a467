#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/interpreter.hpp"
#include "engine/obstacles.hpp"

namespace ulpscope {

/// A run that is taken a node at a time, so that several can go side by side while each keeps only
/// the values that it still needs. The arguments must suit the program, or be those of a `Stack`.
class Execution {
 public:
  Execution(RunnableProgram program, std::span<const Tensor> arguments, Path path = Path::fastest);

  /// From now on these are not gathered, which makes a run quicker where few would be raised.
  void ignore_flags(Flags flags = Flags::all) { ignored_ = flags; }

  // These two come before the first step, and in this order.
  /// The node has this value, and is not evaluated.
  void assume(NodeId id, Tensor value) { values_[id] = std::move(value); }
  /// Leaves out all but the nodes that are marked, the outputs, and what they need.
  void evaluate_only(std::vector<bool> is_asked);

  /// Evaluates the nodes up to this one, which must not have been passed, and gives its value. On a
  /// value outside an operator's domain it calls `fail`, and names the node and its iteration.
  const Tensor& advance_to(NodeId id);

  /// Of the node evaluated last, of its parents, or of a node that is still needed.
  [[nodiscard]] const Tensor& value(NodeId id) const { return *values_[id]; }
  [[nodiscard]] Flags flags(NodeId id) const;

  /// Later nodes see this in place of the value computed last. It has the same type.
  void replace(Tensor value) { values_[next_ - 1] = std::move(value); }

  /// Evaluates the rest, as `advance_to` does.
  Run finish() &&;

 private:
  [[nodiscard]] std::vector<bool> untaken_nodes() const;
  void evaluate(NodeId id);
  void collect_flags(bool waits_for_readers);
  void release_after(NodeId user);
  [[nodiscard]] std::vector<Tensor> values_of(const NodeIds& ids) const;

  RunnableProgram program_;
  Path path_;
  Flags ignored_ = Flags::none;
  NodeId next_ = 0;
  /// For each node, the last one that needs its value. Outputs are needed past the end.
  NodeIds last_use_;
  std::vector<std::optional<Tensor>> values_;
  std::vector<Flags> flags_;
  std::vector<bool> is_needed_;
  /// Of the nodes whose work was put off. Their flags come free once their values have been read.
  std::map<NodeId, Arithmetic> owing_;
  /// For each `ulpscope.branch` node, the parent whose value it took.
  std::map<NodeId, NodeId> choices_;
};

}  // namespace ulpscope
