#pragma once

// Samples of different lengths are padded to one. What a model gives at the padding means nothing,
// so it must neither fail a plan nor water down the error at the positions that count.

#include <optional>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope {

struct PaddedPositions {
  /// For each position of one sample: whether it is the sample's own.
  using Line = std::vector<bool>;
  /// By run, a line for each sample in it.
  using Mask = std::vector<std::vector<Line>>;

  /// An axis of an output that runs along the positions of a mask.
  struct Axis {
    Index axis;
    std::size_t mask;
  };

  /// An encoder and its decoder each have their own.
  std::vector<Mask> masks;
  /// By output. It is empty where nothing is padded.
  std::vector<std::vector<Axis>> axes;
  /// Padding that is only inferred leaves the measures by row, but the error still covers it.
  bool is_inferred = false;

  /// One output of one run, with each sample's own positions repeated over its padding. So every
  /// sample weighs the same in a measure, and the shape stays.
  [[nodiscard]] Tensor overwritten(const Tensor& tensor, std::size_t output, std::size_t run) const;
  /// The same for a number to each element of that output, if there are any.
  void overwrite(std::vector<double>& values, const Shape& shape, std::size_t output,
                 std::size_t run) const;
  /// For each row along the axis, or with none for each element: whether it is no padding.
  [[nodiscard]] std::vector<bool> own_rows(const Shape& shape, std::optional<Index> row_axis,
                                           std::size_t output, std::size_t run) const;
};

}  // namespace ulpscope
