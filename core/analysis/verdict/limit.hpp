#pragma once

#include <cmath>
#include <optional>
#include <string>

namespace ulpscope {

/// Limits on the measures that the user cares about.
struct TaskLimits {
  /// On the mean over the rows, in nats.
  std::optional<double> max_kl;
  /// On the share of decisions that are the reference's. A near tie that flips counts too.
  std::optional<double> min_agreement;
  /// On the worst row.
  std::optional<double> min_cosine;

  [[nodiscard]] bool has_any() const { return max_kl || min_agreement || min_cosine; }
};

struct Limit {
  /// A relative error.
  double error;
  /// The share of the decisions that may change.
  double decisions = error;
  /// Someone who gives only task limits is not held to those two where the task limits reach.
  /// They still tell the search for a cause what a large error is.
  bool holds_error = true;
  TaskLimits task;
  /// Whether those two still hold the outputs that the task limits say nothing about.
  bool holds_rest = false;

  [[nodiscard]] double held_error() const { return holds_error ? error : HUGE_VAL; }
};

/// "the limit of 1%", "the limit of 0.01 on the KL divergence"
std::string describe(const Limit& limit);

}  // namespace ulpscope
