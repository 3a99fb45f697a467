#include "ops/quantising/grouping.hpp"

#include <array>

#include "ops/formulas.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {

Tensor Grouping::split(const Tensor& x) const {
  const Tensor lines = axis_ < x.rank() ? move_axis(x, axis_, x.rank() - 1) : with_trailing_axes(x);
  const Index count = (extent() + length_ - 1) / length_;
  const Tensor padded =
      pad(lines, std::array{Padding{.high = (count * length_) - extent()}}, Word{});
  return reshape(padded, lines.shape().with(lines.rank() - 1, count) + Shape{length_});
}

Tensor Grouping::join(const Tensor& groups) const {
  const Index last = groups.rank() - 2;
  const Tensor lines =
      reshape(groups, groups.shape().before(last) + Shape{groups.shape()[last] * length_});
  return reshape(move_axis(slice(lines, last, 0, extent()), last, axis_), shape_);
}

}  // namespace ulpscope::ops
