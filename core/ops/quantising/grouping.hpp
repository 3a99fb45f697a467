#pragma once

#include "tensor/tensor.hpp"

namespace ulpscope::ops {

/// Cuts one axis of a tensor into groups. A short last group is padded with zeros.
class Grouping {
 public:
  /// An axis equal to the rank is a new one, of extent 1.
  Grouping(Shape shape, Index axis, Index length)
      : shape_{std::move(shape)}, axis_{axis}, length_{length} {}

  /// The result has the axes [the others..., group, place in the group].
  [[nodiscard]] Tensor split(const Tensor& x) const;
  /// The inverse.
  [[nodiscard]] Tensor join(const Tensor& groups) const;

 private:
  [[nodiscard]] Index extent() const { return axis_ < shape_.rank() ? shape_[axis_] : 1; }

  Shape shape_;
  Index axis_;
  Index length_;
};

}  // namespace ulpscope::ops
