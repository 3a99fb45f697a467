#include "codecs/onnx/operators/window.hpp"

#include <algorithm>

namespace ulpscope::onnx {

Window::Window(const Site& site, Indices kernel, Index spatial_rank)
    : sizes{std::move(kernel)},
      strides{site.list("strides", Indices(sizes.size(), 1))},
      dilations{site.list("dilations", Indices(sizes.size(), 1))},
      auto_pad{site.choice("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"})} {
  const Indices none(2 * sizes.size());
  const Shape pads{auto_pad == "NOTSET" ? site.list("pads", none) : none};
  site.require_list("kernel_shape", sizes, spatial_rank, 1);
  site.require_list("strides", strides, spatial_rank, 1);
  site.require_list("dilations", dilations, spatial_rank, 1);
  site.require_list("pads", pads.extents(), 2 * spatial_rank, 0);
  low = pads.before(spatial_rank).extents();
  high = pads.from(spatial_rank).extents();
}

void Window::share_padding(Index axis, Index total) {
  const Index cells = std::max<Index>(total, 0);
  low[axis] = auto_pad == "SAME_UPPER" ? cells / 2 : cells - (cells / 2);
  high[axis] = cells - low[axis];
}

void Window::check_stated_pads(const Site& site, Index axis) const {
  // Exporters write zeros, or the same padding again, beside `auto_pad`.
  const Indices pads = site.list("pads", Indices{});
  if (auto_pad == "NOTSET" || std::ranges::all_of(pads, [](Index cells) { return cells == 0; })) {
    return;
  }
  site.require_list("pads", pads, 2 * rank(), 0);
  if (pads[axis] != low[axis] || pads[axis + rank()] != high[axis]) {
    site.refuse(codes::invalid_attribute, "has the pads ", pads, ", but its auto_pad ", auto_pad,
                " means others");
  }
}

Window sliding_window(const Site& site, const Value& x, Indices kernel) {
  Window window{site, std::move(kernel), x.rank() - 2};
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const Index extent = x.shape()[axis + 2];
    const Index stride = window.strides[axis];
    if (window.pads_to_same()) {
      const Index places = (extent + stride - 1) / stride;
      window.share_padding(axis, ((places - 1) * stride) + window.span(axis) - extent);
    }
    window.check_stated_pads(site, axis);
    const Index overhang = site.flag("ceil_mode") ? stride - 1 : 0;
    if (extent + window.low[axis] + window.high[axis] + overhang < window.span(axis)) {
      site.refuse(codes::shape_mismatch, "cannot fit a window of ", window.sizes, " into ",
                  x.shape());
    }
  }
  return window;
}

Value tap_places(Builder& builder, const Window& window, const Shape& places, Index axis) {
  const Shape taps = Shape{window.sizes} + places;
  const auto steps = [&](Index along_axis, Index length) {
    const Value counts = iota(builder, taps, along_axis);
    return counts * integers(builder, {length}, {});
  };
  const Value within = steps(axis, window.dilations[axis]);
  return within + steps(window.rank() + axis, window.strides[axis]);
}

}  // namespace ulpscope::onnx
