#include "codecs/onnx/operators/sampling/taps.hpp"

#include <array>
#include <span>

namespace ulpscope::onnx {
namespace {

/// Keys' cubic with the parameter -3/4, at a distance of up to 1, or from 1 to 2.
Value cubic_weight(const Value& distance, bool is_far) {
  constexpr double a = -0.75;
  const auto coefficients =
      is_far ? std::array{a, -5 * a, 8 * a, -4 * a} : std::array{a + 2, -(a + 3), 0.0, 1.0};
  Value total = distance.number(coefficients[0]);
  for (const double coefficient : std::span{coefficients}.subspan(1)) {
    total = total * distance;
    total = total + distance.number(coefficient);
  }
  return total;
}

/// `pixels` is [place, channel], and `offsets` counts through the axes before those of `extents`.
Value blend_axes(const Value& pixels, const Value& offsets, const Shape& extents,
                 std::span<const Taps> taps, std::string_view combiner) {
  if (taps.empty()) {
    return take(pixels, 0, offsets);
  }
  const Value starts = offsets * integers(pixels.builder(), {extents[0]}, {});
  std::optional<Value> result;
  for (const Tap& tap : taps[0]) {
    Value term = blend_axes(pixels, starts + tap.index, extents.from(1), taps.subspan(1), combiner);
    if (tap.weight) {
      term = term * reshape(convert(*tap.weight, term.element()), tap.weight->shape() + Shape{1});
    }
    result = result ? elementwise(combiner, {*result, term}) : term;
  }
  return *result;
}

}  // namespace

Value zero_outside(const Value& place, Index extent) {
  const Value end = place.number(static_cast<double>(extent));
  const Value is_inside = compare(place, "GE", place.number(0));
  return convert(select(is_inside, minimum(place, end), end), int64);
}

Value nearest_edge(const Value& place, Index extent) {
  return convert(clamp(place, 0, static_cast<double>(std::max<Index>(extent - 1, 0))), int64);
}

Taps taps_around(const Value& positions, Index count, Index extent, EdgeRule edge) {
  Taps taps;
  for (Index step = 1 - (count / 2); step <= count / 2; ++step) {
    const auto place_by = [&](const Value& position) {
      const Value below = round_down(position);
      return below + position.number(static_cast<double>(step));
    };
    const Value index = beyond_plans(
        {positions}, [&](const Values& position) { return edge(place_by(position[0]), extent); });
    const Value weight = beyond_plans({positions}, [&](const Values& position) {
      const Value distance = absolute(position[0] - place_by(position[0]));
      return count == 2 ? distance.number(1) - distance
                        : cubic_weight(distance, step < 0 || step > 1);
    });
    taps.push_back({index, weight});
  }
  return taps;
}

Value sample(const Value& images, const Value& batch, const std::vector<Taps>& taps,
             std::string_view combiner) {
  const Index rank = images.rank();
  const Indices none(static_cast<std::size_t>(rank));
  const Indices margin = (Shape{0, 0} + Shape{Indices(taps.size(), 1)}).extents();
  const Value padded = permute(pad(images, none, margin, images.number(0)),
                               (Shape{0} + Shape{axes_from(2, rank)} + Shape{1}).extents());
  const Shape places = padded.shape().before(rank - 1);
  const Value pixels = reshape(padded, {places.element_count(), images.shape()[1]});
  return blend_axes(pixels, batch, places.from(1), taps, combiner);
}

Value with_channels_second(const Value& x) {
  return permute(x, (Shape{0, x.rank() - 1} + Shape{axes_from(1, x.rank() - 1)}).extents());
}

}  // namespace ulpscope::onnx
