#pragma once

// The right classes, fitted to the outputs that they are of.

#include <map>
#include <optional>

#include "analysis/verdict/yardstick.hpp"

namespace ulpscope {

class Labels {
 public:
  Labels() = default;
  /// From class numbers, one-hot rows or rows of probabilities. It calls `fail` if they fit no
  /// output.
  Labels(const Tensor& labels, const Yardstick& yardstick);

  /// Rows labelled -100 are left out, as PyTorch's losses leave them out.
  [[nodiscard]] std::optional<double> accuracy(std::size_t output,
                                               const SampleOutputs& outputs) const;

 private:
  /// How an output gives its classes: as scores along an axis, as one score for each row that
  /// stands above or below a threshold, or else as class numbers.
  struct Reading {
    std::optional<Index> axis;
    std::optional<double> threshold;
    /// The right ones.
    Indices classes;

    [[nodiscard]] Indices classes_in(const Tensor& output) const;
  };

  std::map<std::size_t, Reading> by_output_;
};

}  // namespace ulpscope
