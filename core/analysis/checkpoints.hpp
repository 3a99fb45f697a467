#pragma once

// Values of one run, kept so that another need not compute them again.

#include <optional>
#include <span>
#include <vector>

#include "engine/execution.hpp"
#include "engine/stacks.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// Of all the checkpoints of a reference, or of a series of trials.
inline constexpr Index most_bytes_remembered = Index{1} << 28;

/// Every stored value that depends on the inputs, if they fit the budget. Otherwise they are those
/// in use at evenly spaced places of the run.
class Checkpoints {
 public:
  /// None are kept.
  Checkpoints() = default;
  /// The budget is in bytes, for each sample of the stack.
  Checkpoints(const Planned& planned, Index budget);

  /// Whether the value of this declared node is one to keep.
  [[nodiscard]] bool wants(NodeId declared) const {
    return declared < is_wanted_.size() && is_wanted_[declared];
  }
  void offer(NodeId declared, const Tensor& value);

  /// A run in which any node may be asked for.
  [[nodiscard]] Execution replay(const Planned& planned, std::span<const Tensor> arguments) const;
  /// A run of the declared nodes that are marked, and of the outputs. Every node that depends on a
  /// marked one must be marked too. It starts from the last values kept before them.
  [[nodiscard]] Execution resume(const Planned& planned, std::span<const Tensor> arguments,
                                 const std::vector<bool>& is_changed) const;

  /// Drops the values of the declared nodes that are marked.
  void forget(const std::vector<bool>& is_changed);

 private:
  // Both by declared node.
  std::vector<bool> is_wanted_;
  std::vector<std::optional<Tensor>> values_;
};

/// Runs of one model on one stack of samples, under treatments that change. Each computes only what
/// differs from the run before it, so a search is quickest if it moves through the graph by steps.
class Reruns {
 public:
  /// The program must outlive it. The budget is as for `Checkpoints`.
  Reruns(const Program& declared, std::vector<Tensor> arguments, Index budget)
      : declared_{declared}, arguments_{std::move(arguments)}, budget_{budget} {}

  /// `planned` is the model under these treatments. There are no outputs if the run is refused. It
  /// calls `fail` if memory runs out.
  std::optional<std::vector<Tensor>> run(const Planned& planned, const Treatments& treatments);

 private:
  [[nodiscard]] std::vector<bool> find_changes(const Treatments& treatments) const;

  const Program& declared_;
  std::vector<Tensor> arguments_;
  Index budget_;
  /// Of the last run, unless it was refused.
  Treatments treatments_;
  Checkpoints checkpoints_;
};

}  // namespace ulpscope
