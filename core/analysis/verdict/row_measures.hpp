#pragma once

// Measures that take an output row by row: the KL divergence, and the cosine similarity.

#include <optional>
#include <span>
#include <vector>

#include "analysis/verdict/scores.hpp"

namespace ulpscope {

/// The last axis of more than one element. A column, as of a regression, has none.
std::optional<Index> row_axis(const Shape& shape);

/// How the rows of an output give probabilities.
struct Distributions {
  Index axis = 0;
  /// Otherwise they are logits.
  bool are_probabilities = false;
  /// Whether each score is a probability by itself, as after a sigmoid. Only divergences heed it.
  bool are_independent = false;

  /// `reference` has the output of each run.
  static Distributions of(std::span<const Tensor> reference, Index axis);

  /// Those of the probabilities, which add up to 1. They are NaN if any score is. A probability
  /// stored as zero may have been anything that rounds to it, and counts as the format's least.
  [[nodiscard]] std::vector<double> logarithms(std::span<const double> row,
                                               const Format& format) const;

  /// KL(reference ‖ output) of each row, in nats. A NaN makes it infinite, and a probability that
  /// is rightly rounded to zero adds nothing.
  [[nodiscard]] std::vector<double> divergences(const Tensor& output,
                                                const Tensor& reference) const;

 private:
  [[nodiscard]] double divergence(std::span<const double> found, const Format& format,
                                  std::span<const double> wanted,
                                  const Format& wanted_format) const;
};

/// 1 less the cosine similarity, of each row. A NaN makes it infinite.
std::vector<double> cosine_gaps(const Tensor& output, const Tensor& reference, Index axis);

}  // namespace ulpscope
