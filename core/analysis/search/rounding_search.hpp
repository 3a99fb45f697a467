#pragma once

// Finding the nodes whose rounding does the harm. The largest error made is often harmless, and
// errors may cancel or saturate, so a node is judged by what is left when it is spared.

#include <functional>
#include <optional>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

struct Blame {
  /// The one that stands out first, and then those that stand out once it is spared. If they are
  /// the cause only together, the worst comes first.
  std::vector<Suspect> suspects;
  /// The error that is left when the first is spared, and when all are.
  double without_first = 0;
  double without_all = 0;
  /// Whether sparing them shows them to be the cause.
  bool is_confirmed = false;
};

/// A declared node at which harm is measured in place of the outputs.
struct Target {
  NodeId node;
  std::function<double(const Tensor&)> error_of;
  /// In the plan's run.
  double error;
};

/// It has no suspects if no node stands out.
Blame search_roundings(Inquiry& inquiry);

/// The nodes that move the outputs or the target most, whether or not they stand out.
std::vector<Suspect> worst_roundings(Inquiry& inquiry, std::optional<Target> target = std::nullopt);

}  // namespace ulpscope
