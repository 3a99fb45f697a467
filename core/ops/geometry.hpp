#pragma once

// Windows that slide over a tensor, and elements by their place in row-major order.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ops/factors.hpp"
#include "ops/operator.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {

/// A window that slides over padded axes.
struct Window {
  std::vector<Padding> paddings;
  std::vector<Slide> slides;

  /// How many places it has on each of these axes.
  [[nodiscard]] Shape places(const Shape& shape) const;
};

/// The attributes that spread a window's operand and its taps. They may be absent.
struct Dilations {
  std::string_view operand;
  std::string_view taps;
};

/// From `window_strides`, `padding_low`, `padding_high` and the dilations.
Window window_of(const Node& node, const Shape& sizes, Dilations dilations);

/// Those attributes have an entry for each of `rank` axes, and no step is 0.
void check_window(const Check& check, Index rank, Dilations dilations);

/// Pads the operand, and gives the axes [place..., tap...].
Tensor taps_of(const Tensor& x, const Window& window, const Word& fill);

/// The convolution behind every operator that has one. Padding is +0 and is multiplied like any
/// other value. One sum runs through the channels of a group, and within each through the taps.
/// Where scales differ from tap to tap it goes the other way, so that a run of terms shares them.
///
///     input   [group, batch, channel, spatial...]
///     filters [group, filter, channel, tap...]
///     result  [group, filter, batch, place...]
Tensor convolve(const Call& call, Factor input, const Factor& filters,
                std::span<const Padding> paddings, std::span<const Slide> slides);

/// Of the axes [filter, channel, tap...], those that are summed: [tap..., channel].
Indices summed_filter_axes(Indices layout);

Tensor reversed(Tensor x, const Indices& axes);

/// A row-major index. No tensor of a run has 2^32 elements.
using Place = std::uint32_t;
using Places = std::vector<Place>;
inline constexpr Place nowhere = UINT32_MAX;

/// A tensor of `Place`, in which each element is its own.
Tensor places_of(const Shape& shape);

/// The words at these places of dense storage, as a vector.
Tensor take(const ElementType& type, const std::byte* words, std::span<const Place> places);

inline Tensor take(const Tensor& dense, std::span<const Place> places) {
  return take(dense.element_type(), dense.bytes().data(), places);
}

}  // namespace ulpscope::ops
