#pragma once

// Rearrangements that share the storage of their operand. Shape rules have checked the arguments.

#include "tensor/tensor.hpp"

namespace ulpscope {

/// Keeps row-major order. This one copies where no strides can describe the result.
Tensor reshape(const Tensor& tensor, const Shape& shape);

/// Axis i of the result is axis `order[i]` of the operand.
Tensor permute(const Tensor& tensor, const Indices& order);

/// Puts one axis in another place, and keeps the order of the rest.
Tensor move_axis(const Tensor& tensor, Index from, Index to);

/// Axis i of the operand becomes axis `axes[i]` of the result, and has its extent or 1.
Tensor broadcast(const Tensor& tensor, const Shape& shape, const Indices& axes);

/// NumPy's rule: axes line up at the right.
Tensor broadcast(const Tensor& tensor, const Shape& shape);

/// `count` elements along one axis, from `start`, `step` apart. The step may be negative.
Tensor slice(const Tensor& tensor, Index axis, Index start, Index count, Index step = 1);

/// The tensor with each axis that only repeats elements cut to extent 1.
Tensor without_repeats(const Tensor& tensor);

/// How a window slides along one axis.
struct Slide {
  Index size = 1;
  Index stride = 1;
  Index dilation = 1;

  /// The cells from the window's first tap to its last.
  [[nodiscard]] Index span() const;
  /// How many places the window has on an axis of this extent.
  [[nodiscard]] Index count(Index extent) const;
};

/// Slides a window over the last `slides.size()` axes. The result has the axes
/// [leading..., place of the window..., tap within the window...].
Tensor windows(const Tensor& tensor, std::span<const Slide> slides);

/// The element with this row-major index in the last `axis_count` axes, for all the leading ones.
Tensor pick_trailing(const Tensor& tensor, Index axis_count, Index index);

}  // namespace ulpscope
