#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/shadowed_run.hpp"

namespace ulpscope {

/// Measures the nodes of one column, for the length of one stack of samples. A refusal ends the
/// column. It calls `fail` instead where the stack has several samples, or memory runs out.
class Watcher {
 public:
  /// All must outlive it.
  Watcher(Column& column, const Planned& reference, const Stack& stack);

  /// Takes each declared node that has a stored value, in order, with the reference's value of it.
  void watch(NodeId declared, const Tensor& reference);
  /// Runs what is left.
  void finish();
  /// Nothing is entered in the column until this is called.
  void report();

 private:
  struct Sighting {
    /// The planned node.
    NodeId node;
    NodeStatistics statistics;
    /// A value that the samples share is measured once, and counts for each.
    Index repeats;
  };

  void attempt(const std::function<void()>& work);
  void watch_result(NodeId declared, const Tensor& reference);
  void watch_quantiser(NodeId id);

  Column& column_;
  const Program& program_;
  const Stack& stack_;
  ShadowedRun run_;
  NodeId next_ = 0;
  std::vector<Sighting> seen_;
  /// A run that is refused has the flags up to there, and no outputs.
  Run ended_;
  std::optional<Diagnostic> refusal_;
};

}  // namespace ulpscope
