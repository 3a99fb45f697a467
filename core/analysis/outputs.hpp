#pragma once

// How good a column's outputs are.

#include <optional>
#include <vector>

#include "analysis/comparison.hpp"

namespace ulpscope {

/// Of one output, over all the samples.
struct OutputQuality {
  Distance distance;
  double largest_error = 0;
  /// The largest error in units of the last place that the output's format has at the reference.
  /// It is absent for integers.
  std::optional<double> largest_ulps;
  /// The share of rows whose greatest element is where the reference has it, and where the labels
  /// have it. They are absent where the output does not look like scores of classes.
  std::optional<double> top_agreement;
  std::optional<double> accuracy;

  /// -log10 of the relative error, and at least 0.
  [[nodiscard]] double correct_digits() const;
};

/// `labels` holds an int64 class for each row of each sample.
std::vector<OutputQuality> measure_outputs(const SampleOutputs& outputs,
                                           const SampleOutputs& reference,
                                           const std::optional<Tensor>& labels);

/// The largest relative error among them.
double overall_error(const std::vector<OutputQuality>& outputs);
bool are_finite(const std::vector<OutputQuality>& outputs);

}  // namespace ulpscope
