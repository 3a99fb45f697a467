#pragma once

#include <optional>

#include "analysis/distance.hpp"
#include "analysis/range.hpp"
#include "number/flags.hpp"

namespace ulpscope {

/// What one plan does at one node of the file, over all its results, copies and samples.
struct NodeStatistics {
  /// As stored. It is absent for a node that has no value in the run, such as a shape.
  std::optional<ElementType> element;
  /// The error that it has: against the reference run.
  Distance has;
  /// The error that it made: against the reference arithmetic on the same operands.
  Distance made;
  Flags flags = Flags::none;
  Index nans = 0;
  RangeUse result;
  /// Its own weights, and its quantised operands once they are scaled.
  RangeUse operands;
  /// Of the result before it is rounded.
  Histogram exponents;

  void add(const NodeStatistics& other);

  /// Whether it holds a NaN or an infinity that the reference does not.
  [[nodiscard]] bool is_poisoned() const { return has.mismatches() > 0; }
  [[nodiscard]] bool overflows() const;
  /// Whether a wider range of exponents could change it.
  [[nodiscard]] bool meets_range() const;
};

/// `exact` is the reference arithmetic's result on the operands that gave `stored`.
NodeStatistics measure_node(const Tensor& stored, const Tensor& exact, const Tensor& reference);

}  // namespace ulpscope
