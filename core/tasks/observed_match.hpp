#pragma once

// Which plan, if any, accounts for outputs that were observed on a device.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ulpscope {

struct PlanDistance {
  /// Without one, the message goes by its number, from 1.
  std::string name;
  /// From the observed outputs. A refused plan is infinitely far.
  double distance;
  /// Against the reference.
  double error;
};

struct ObservedMatch {
  std::vector<double> distances;
  // Places among the plans: that of the least distance, and that which the message names.
  std::optional<std::size_t> closest;
  std::optional<std::size_t> named;
  std::string message;
};

/// It needs no tensors, so it also serves for plans that were compared apart.
ObservedMatch match_observed(std::span<const PlanDistance> plans);

}  // namespace ulpscope
