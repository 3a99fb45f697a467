#pragma once

// How good a column's outputs are.

#include <optional>
#include <vector>

#include "analysis/verdict/labels.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

/// Of one output, over all the samples.
struct OutputQuality {
  Distance distance;
  double largest_error = 0;
  /// The largest error in units of the last place that the output's format has at the reference.
  /// It is absent for integers.
  std::optional<double> largest_ulps;
  /// As in a `Judgement`.
  Damage damage;
  /// Absent for floats that do not look like scores of classes.
  std::optional<Decisions> decisions;
  /// The share of rows whose class is the label's.
  std::optional<double> accuracy;

  /// -log10 of the relative error, and at least 0.
  [[nodiscard]] double correct_digits() const;
  /// The share of the decisions that are the reference's.
  [[nodiscard]] std::optional<double> agreement() const;
};

std::vector<OutputQuality> measure_outputs(const SampleOutputs& outputs, const Yardstick& yardstick,
                                           Limit limit, const Labels& labels = {});

/// The largest relative error among them.
double overall_error(const std::vector<OutputQuality>& outputs);
Damage worst_damage(const std::vector<OutputQuality>& outputs);
bool are_finite(const std::vector<OutputQuality>& outputs);

}  // namespace ulpscope
