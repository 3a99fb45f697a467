#include "ops/geometry.hpp"

#include <cstring>
#include <numeric>

#include "graph/limits.hpp"
#include "ops/rules.hpp"
#include "tensor/limits.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::ops {

Shape Window::places(const Shape& shape) const {
  Indices extents;
  for (Index axis = 0; axis < shape.rank(); ++axis) {
    const Index padded = paddings[axis].padded(shape[axis]);
    extents.push_back(padded > 0 ? slides[axis].count(padded) : 0);
  }
  return Shape{extents};
}

Window window_of(const Node& node, const Shape& sizes, Dilations dilations) {
  Window window;
  for (Index axis = 0; axis < sizes.rank(); ++axis) {
    const auto step = [&](std::string_view list) {
      return node.attributes.has(list) ? node.list(list)[axis] : 1;
    };
    window.paddings.push_back({node.list("padding_low")[axis], node.list("padding_high")[axis],
                               step(dilations.operand) - 1});
    window.slides.push_back({sizes[axis], step("window_strides"), step(dilations.taps)});
  }
  return window;
}

void check_window(const Check& check, Index rank, Dilations dilations) {
  checked_list(check, "padding_low", rank);
  checked_list(check, "padding_high", rank);
  for (const auto steps : {std::string_view{"window_strides"}, dilations.operand, dilations.taps}) {
    if (check.node.attributes.has(steps)) {
      checked_list(check, steps, rank);
      require_positive(check, steps);
    }
  }
}

Tensor taps_of(const Tensor& x, const Window& window, const Word& fill) {
  const Tensor padded = pad(x, window.paddings, fill);
  // Padding alone takes no room, but a window must not go through more cells than a tensor has.
  storable_count(padded.shape(), 1);
  Tensor taps = windows(padded, window.slides);
  // Beforehand, a running total is taken to go by blocks, which its initial value may not allow.
  if (taps.element_count() > max_run_work / element_work) {
    fail(too_much_work());
  }
  return taps;
}

Tensor convolve(const Call& call, Factor input, const Factor& filters,
                std::span<const Padding> paddings, std::span<const Slide> slides) {
  constexpr Index channel_axis = 2;
  const Index spatial_rank = std::ssize(slides);
  // Each pixel has its own scales, whose groups were counted through all the groups of channels.
  const Shape& shape = input.elements.shape();
  if (input.has_many_scales() && (input.group_length == 0 || shape[0] > 1)) {
    const Index channels = shape[channel_axis];
    input.group_length = input.group_length == 0 && filters.group_length > 0
                             ? filters.group_length
                             : std::gcd(input.group_length, channels);
  }
  const bool goes_by_taps = input.group_length > 0 || filters.group_length > 0;
  // [group, batch, place..., channel, tap...], or [group, batch, place..., tap..., channel]
  const Factor patches = input.arranged([&](const Tensor& x) {
    return move_axis(windows(pad(x, paddings, Word{}), slides), channel_axis,
                     channel_axis + (goes_by_taps ? 2 * spatial_rank : spatial_rank));
  });
  const Factor ordered = filters.arranged(
      [&](const Tensor& x) { return goes_by_taps ? move_axis(x, channel_axis, x.rank() - 1) : x; });
  return contract(call, ordered, patches, 1, 1 + spatial_rank);
}

Indices summed_filter_axes(Indices layout) {
  layout.push_back(layout[1]);
  return {layout.begin() + 2, layout.end()};
}

Tensor reversed(Tensor x, const Indices& axes) {
  for (const Index axis : axes) {
    x = slice(x, axis, x.shape()[axis] - 1, x.shape()[axis], -1);
  }
  return x;
}

Tensor places_of(const Shape& shape) {
  TensorBuffer places{IntegerFormat{.is_signed = false, .width = 32}, shape};
  for (Place place = 0; place < places.size(); ++place) {
    std::memcpy(places.data() + (place * sizeof place), &place, sizeof place);
  }
  return std::move(places).finish();
}

Tensor take(const ElementType& type, const std::byte* words, std::span<const Place> places) {
  TensorBuffer result{type, {std::ssize(places)}};
  with_word_size(type.word_size(), [&]<std::size_t Size> {
    for (std::size_t i = 0; i < places.size(); ++i) {
      std::memcpy(result.data() + (i * Size), words + (places[i] * Size), Size);
    }
  });
  return std::move(result).finish();
}

}  // namespace ulpscope::ops
