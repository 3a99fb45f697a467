#pragma once

#include <span>

#include "tensor/arithmetic.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {

/// The convolution behind every operator that has one. Padding is +0 and is multiplied like any
/// other value. One sum runs through the channels of a group, and within each through the taps.
///
///     input   [group, batch, channel, spatial...]
///     filters [group, filter, channel, tap...]
///     result  [group, filter, batch, place...]
Tensor convolve(Arithmetic& arithmetic, const Tensor& input, const Tensor& filters,
                std::span<const Padding> paddings, std::span<const Slide> slides);

/// Of the axes [filter, channel, tap...], those that are summed: [tap..., channel].
Indices summed_filter_axes(Indices layout);

}  // namespace ulpscope::ops
