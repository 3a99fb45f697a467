#include "ops/convolve.hpp"

namespace ulpscope::ops {

Tensor convolve(Arithmetic& arithmetic, const Tensor& input, const Tensor& filters,
                std::span<const Padding> paddings, std::span<const Slide> slides) {
  constexpr Index channel_axis = 2;
  const Index spatial_rank = std::ssize(slides);
  const Tensor taps = windows(pad(input, paddings, Word{}), slides);
  // [group, batch, place..., channel, tap...]
  const Tensor patches = move_axis(taps, channel_axis, channel_axis + spatial_rank);
  return arithmetic.contract(filters, patches, 1, 1 + spatial_rank);
}

Indices summed_filter_axes(Indices layout) {
  layout.push_back(layout[1]);
  return {layout.begin() + 2, layout.end()};
}

}  // namespace ulpscope::ops
