#pragma once

// The attributes that convolutions and pools share. Each list has an entry for each spatial axis.

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

struct Window {
  Indices sizes;
  Indices strides;
  Indices dilations;
  Indices low;
  Indices high;
  std::string auto_pad;

  /// With the padding that is written out, and none for `auto_pad`.
  Window(const Site& site, Indices kernel, Index spatial_rank);

  [[nodiscard]] Index rank() const { return std::ssize(sizes); }
  [[nodiscard]] bool pads_to_same() const { return auto_pad.starts_with("SAME"); }
  /// The cells from the first tap to the last.
  [[nodiscard]] Index span(Index axis) const { return ((sizes[axis] - 1) * dilations[axis]) + 1; }

  /// Shares padding between the two ends of an axis. `auto_pad` says which has an odd cell.
  void share_padding(Index axis, Index total);
  /// Refuses `pads` that contradict `auto_pad`, once the padding of this axis is settled.
  void check_stated_pads(const Site& site, Index axis) const;
};

/// The window that slides over the spatial axes of `x`, and fits them at least once.
Window sliding_window(const Site& site, const Value& x, Indices kernel);

/// Where on one axis of the padded operand each tap of each window lies. The result has the axes of
/// the kernel, and then those of `places`.
Value tap_places(Builder& builder, const Window& window, const Shape& places, Index axis);

}  // namespace ulpscope::onnx
