#pragma once

// How good a column's outputs are.

#include <optional>
#include <vector>

#include "analysis/verdict/labels.hpp"
#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

/// Of one output, over all the samples.
struct OutputQuality {
  OutputKind kind = OutputKind::values;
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
  std::optional<double> perplexity;
  // These are there if they suit the output, or have a limit.
  /// The mean over the rows.
  std::optional<double> kl;
  std::optional<RowSummary> cosine_gaps;
  /// Of a causal language model.
  std::vector<NextTokens> next_tokens;

  /// -log10 of the relative error, and at least 0.
  [[nodiscard]] double correct_digits() const;
  /// The share of the decisions that are the reference's.
  [[nodiscard]] std::optional<double> agreement() const;
  /// The mean over the rows, and that of the worst.
  [[nodiscard]] std::optional<double> cosine() const;
  [[nodiscard]] std::optional<double> least_cosine() const;
  /// In decibels, of sound or a picture.
  [[nodiscard]] std::optional<double> snr() const;
};

/// The signal-to-noise ratio that a relative error amounts to.
double in_decibels(double relative_error);

std::vector<OutputQuality> measure_outputs(const SampleOutputs& outputs, const Yardstick& yardstick,
                                           Limit limit, const Labels& labels = {});

/// The largest relative error among them.
double overall_error(const std::vector<OutputQuality>& outputs);
Damage worst_damage(const std::vector<OutputQuality>& outputs);
bool are_finite(const std::vector<OutputQuality>& outputs);

}  // namespace ulpscope
