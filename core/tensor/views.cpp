#include "tensor/views.hpp"

#include <cassert>
#include <optional>
#include <utility>

#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

/// Strides exist if each new axis lies inside one evenly spaced run of the old ones.
std::optional<Indices> strides_for(const Layout& layout, const Shape& shape) {
  const Layout runs = layout.merged();
  Indices strides(shape.extents().size(), 0);
  Index run = runs.shape.rank() - 1;
  Index covered = 1;
  for (Index axis = shape.rank() - 1; axis >= 0 && run >= 0; --axis) {
    strides[axis] = runs.strides[run] * covered;
    covered *= shape[axis];
    if (covered > runs.shape[run]) {
      return std::nullopt;
    }
    if (covered == runs.shape[run]) {
      --run;
      covered = 1;
    }
  }
  return strides;
}

/// In row-major order.
Tensor deferred_copy(const Tensor& tensor) {
  const Tensor rows = tensor.view(tensor.layout().merged());
  return Arithmetic{}.in_rows(
      {rows}, tensor.element_type(), 1,
      [](Arithmetic&, std::span<const Tensor> pieces) { return pieces[0]; });
}

/// The step is not taken on an axis of one element, where it may be too large to multiply.
Index stepped(Index stride, Index step, Index count) { return count > 1 ? stride * step : 0; }

}  // namespace

Tensor reshape(const Tensor& tensor, const Shape& shape) {
  assert(tensor.element_count() == shape.element_count());
  if (shape.element_count() == 0) {
    return tensor.view(Layout::row_major(shape));
  }
  if (auto strides = strides_for(tensor.layout(), shape)) {
    return tensor.view({shape, std::move(*strides), tensor.layout().offset});
  }
  return reshape(tensor.is_deferred() ? deferred_copy(tensor) : tensor.dense(), shape);
}

Tensor permute(const Tensor& tensor, const Indices& order) {
  const Layout& layout = tensor.layout();
  return tensor.view(
      {layout.shape.at(order), Shape{layout.strides}.at(order).extents(), layout.offset});
}

Tensor move_axis(const Tensor& tensor, Index from, Index to) {
  Indices order = tensor.shape().other_axes({from});
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
  return permute(tensor, order);
}

Tensor broadcast(const Tensor& tensor, const Shape& shape, const Indices& axes) {
  Indices strides(shape.extents().size(), 0);
  for (Index axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.shape()[axis] != 1) {
      assert(tensor.shape()[axis] == shape[axes[axis]]);
      strides[axes[axis]] = tensor.layout().strides[axis];
    }
  }
  return tensor.view({shape, std::move(strides), tensor.layout().offset});
}

Tensor broadcast(const Tensor& tensor, const Shape& shape) {
  if (tensor.shape() == shape) {
    return tensor;
  }
  Indices axes = indices_below(tensor.rank());
  for (Index& axis : axes) {
    axis += shape.rank() - tensor.rank();
  }
  return broadcast(tensor, shape, axes);
}

Tensor slice(const Tensor& tensor, Index axis, Index start, Index count, Index step) {
  Layout layout = tensor.layout();
  layout.shape = layout.shape.with(axis, count);
  layout.offset += start * layout.strides[axis];
  layout.strides[axis] = stepped(layout.strides[axis], step, count);
  return tensor.view(std::move(layout));
}

Tensor without_repeats(const Tensor& tensor) {
  Layout layout = tensor.layout();
  for (Index axis = 0; axis < tensor.rank(); ++axis) {
    if (layout.strides[axis] == 0 && layout.shape[axis] > 1) {
      layout.shape = layout.shape.with(axis, 1);
    }
  }
  return tensor.view(std::move(layout));
}

Index Slide::span() const { return saturating_add(saturating_multiply(size - 1, dilation), 1); }

Index Slide::count(Index extent) const {
  return span() > extent ? 0 : ((extent - span()) / stride) + 1;
}

Tensor windows(const Tensor& tensor, std::span<const Slide> slides) {
  const Index leading = tensor.rank() - std::ssize(slides);
  Indices extents = tensor.shape().extents();
  Indices strides = tensor.layout().strides;
  for (Index axis = leading; axis < tensor.rank(); ++axis) {
    const Slide& slide = slides[axis - leading];
    const Index stride = strides[axis];
    extents[axis] = slide.count(extents[axis]);
    strides[axis] = stepped(stride, slide.stride, extents[axis]);
    extents.push_back(slide.size);
    strides.push_back(extents[axis] == 0 ? 0 : stepped(stride, slide.dilation, slide.size));
  }
  return tensor.view({Shape{std::move(extents)}, std::move(strides), tensor.layout().offset});
}

Tensor pick_trailing(const Tensor& tensor, Index axis_count, Index index) {
  const Layout& layout = tensor.layout();
  const Index leading = tensor.rank() - axis_count;
  Layout picked = layout.between(0, leading);
  picked.offset = layout.offset + layout.between(leading, tensor.rank()).position(index);
  return tensor.view(std::move(picked));
}

}  // namespace ulpscope
