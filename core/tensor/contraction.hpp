#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// A batch of matrix products, in the form to which every product, convolution and sum is brought:
///
///     result[b, i, j] = ((+0 + lhs[b, i, 0] × rhs[b, j, 0]) + lhs[b, i, 1] × rhs[b, j, 1]) + ...
///
/// Every product and every sum is rounded, and a NaN result is the format's default NaN. Each of
/// b, i, j and the term stands for any number of axes, in row-major order, of any strided view.
struct Contraction {
  /// An operand's element lies at the sum of three places in its storage.
  struct Operand {
    const std::byte* storage;
    std::vector<std::ptrdiff_t> batches;
    std::vector<std::ptrdiff_t> lines;
    std::vector<std::ptrdiff_t> terms;
  };

  /// Where the results lie among those of a larger product, of which this is a panel: in runs of
  /// `run`, which are `stride` apart. Draws go by that place.
  struct Numbering {
    std::uint64_t first = 0;
    std::uint64_t run = 1;
    std::uint64_t stride = 1;

    [[nodiscard]] std::uint64_t of(std::uint64_t element) const {
      return first + (element / run * stride) + (element % run);
    }
  };

  /// Both tensors are in memory, have the axes [batch..., line..., term...], and must outlive the
  /// contraction.
  Contraction(const Tensor& left, const Tensor& right, Index batch_rank, Index term_rank);

  /// The places from which the terms of one result are counted.
  struct Starts {
    std::ptrdiff_t lhs;
    std::ptrdiff_t rhs;
  };

  [[nodiscard]] std::size_t result_count() const {
    return lhs.batches.size() * lhs.lines.size() * rhs.lines.size();
  }
  /// Of the result with this row-major index.
  [[nodiscard]] Starts starts_of(std::size_t element) const;

  ElementType type;
  Operand lhs;
  Operand rhs;
  Numbering numbering;
};

}  // namespace ulpscope
