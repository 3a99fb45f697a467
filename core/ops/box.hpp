#pragma once

// Rectangular pieces of tensors.

#include <string>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// Consecutive indices of one axis.
struct Interval {
  Index start = 0;
  Index count = 0;

  [[nodiscard]] Index end() const { return start + count; }
  friend bool operator==(const Interval&, const Interval&) = default;
};

/// An interval for each axis.
using Box = std::vector<Interval>;

Box whole_box(const Shape& shape);

/// The smallest box that holds these elements, which are consecutive in row-major order, and whose
/// own elements are so too. The shape is not empty.
Box box_around(const Shape& shape, Interval elements);

/// From the first element of the box to its last, in row-major order.
Interval elements_across(const Shape& shape, const Box& box);

/// The smallest box that holds both.
Box hull(const Box& lhs, const Box& rhs);

Shape shape_of(const Box& box);
Tensor crop(Tensor tensor, const Box& box);

/// In NumPy's spelling, such as "[0, 2:5, :]".
std::string to_text(const Box& box, const Shape& shape);

}  // namespace ulpscope
