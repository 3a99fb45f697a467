#pragma once

// Rearrangements that copy words, unchanged, into new storage.

#include <span>

#include "tensor/tensor.hpp"

namespace ulpscope {

Tensor concatenate(std::span<const Tensor> pieces, Index axis);

/// Cells to add on one axis. A negative edge removes elements.
struct Padding {
  Index low = 0;
  Index high = 0;
  /// Between each two elements.
  Index interior = 0;

  [[nodiscard]] Index padded(Index extent) const;
};

/// Pads the last `paddings.size()` axes.
Tensor pad(const Tensor& tensor, std::span<const Padding> paddings, const Word& fill);

/// The operands broadcast against each other. The mask is a bool tensor.
Tensor select(const Tensor& mask, const Tensor& if_true, const Tensor& if_false);

/// Whether any element of a bool tensor is `value`.
bool contains(const Tensor& mask, bool value);

/// The elements where the mask, of the same shape, is `side`, as a vector.
Tensor take_where(const Tensor& mask, bool side, const Tensor& tensor);

/// The inverse of `take_where` on both sides: deals two vectors out to the places of the mask.
Tensor merge(const Tensor& mask, const Tensor& where_true, const Tensor& where_false);

}  // namespace ulpscope
