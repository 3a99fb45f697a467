// Grids of coordinates from -1 to 1, with x first, and reading an image at them.

#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/sampling/taps.hpp"

namespace ulpscope::onnx {
namespace {

/// The mirrors lie on the first and last pixel.
Value reflected_at_centres(const Value& place, Index extent) {
  const Value period = place.number(static_cast<double>(std::max<Index>(2 * (extent - 1), 1)));
  const Value rest = absolute(make("ulpscope.remainder", {place, period}));
  return nearest_edge(minimum(rest, period - rest), extent);
}

/// The mirrors lie half a pixel further out. Truncation takes that half off again.
Value reflected_at_rims(const Value& place, Index extent) {
  const Value period = place.number(static_cast<double>(2 * extent));
  const Value rest = absolute(make("ulpscope.remainder", {place + place.number(0.5), period}));
  return nearest_edge(minimum(rest, period - rest), extent);
}

EdgeRule edge_rule_of(const Site& site) {
  const std::string mode = site.choice("padding_mode", {"zeros", "border", "reflection"});
  if (mode == "reflection") {
    return site.flag("align_corners") ? reflected_at_centres : reflected_at_rims;
  }
  return mode == "zeros" ? zero_outside : nearest_edge;
}

Value position_in_pixels(const Site& site, const Value& coordinate, Index extent) {
  const bool aligns = site.flag("align_corners");
  const Value one = coordinate.number(1);
  const Value shifted = coordinate + one;
  const Value doubled = shifted * one.number(static_cast<double>(aligns ? extent - 1 : extent));
  const Value half = one.number(0.5);
  return (aligns ? doubled : doubled - one) * half;
}

Taps grid_taps(const Site& site, const Value& coordinates, Index extent, std::string_view mode) {
  if (mode != "nearest") {
    const Value positions = beyond_plans({coordinates}, [&](const Values& coordinate) {
      return position_in_pixels(site, coordinate[0], extent);
    });
    return taps_around(positions, mode.ends_with("cubic") ? 4 : 2, extent, edge_rule_of(site));
  }
  // Runtimes compute in float32, where a position beside a tie may fall on it.
  const Format format =
      coordinates.element() == formats::float64 ? formats::float64 : formats::float32;
  return {{beyond_plans({coordinates}, [&](const Values& coordinate) {
    const Value position = position_in_pixels(site, convert(coordinate[0], format), extent);
    return edge_rule_of(site)(convert(make("ulpscope.round_even", {position}), formats::float64),
                              extent);
  })}};
}

Results grid_sample(const Site& site) {
  const Value x = site.input_of_rank(0, 3);
  const Value grid = site.input_of_rank(1, x.rank(), x.rank());
  const Index axes = x.rank() - 2;
  if (!grid.element().is_float() || grid.shape()[0] != x.shape()[0] ||
      grid.shape().back() != axes) {
    site.refuse(codes::shape_mismatch, "of ", x.shape(), " needs a grid of floats with the same ",
                "batch and a last dimension of ", axes, ", but got ", grid.element(), grid.shape());
  }
  const std::string mode = site.opset() < 20
                               ? site.choice("mode", {"bilinear", "nearest", "bicubic"})
                               : site.choice("mode", {"linear", "nearest", "cubic"});
  const Shape samples = grid.shape().before(axes + 1);
  std::vector<Taps> taps;
  for (Index axis = 0; axis < axes; ++axis) {
    const Value coordinates = reshape(slice(grid, axes + 1, axes - 1 - axis, 1), samples);
    taps.push_back(grid_taps(site, coordinates, x.shape()[axis + 2], mode));
  }
  const Value images =
      mode == "nearest" || x.element().is_float() ? x : convert(x, formats::float32);
  const Value samples_by_channel = sample(images, iota(site.builder(), samples, 0), taps);
  return convert(with_channels_second(samples_by_channel), x.element());
}

/// The centres of the pixels of one axis.
Value even_coordinates(const Site& site, Index extent) {
  return beyond_plans({iota(site.builder(), {extent}, 0)}, [&](const Values& pixel) {
    const Value place = convert(pixel[0], formats::float64);
    const bool aligns = site.flag("align_corners");
    const Value steps = aligns ? place : place + place.number(0.5);
    const auto span = static_cast<double>(aligns ? std::max<Index>(extent - 1, 1) : extent);
    const Value from_start = steps / place.number(span / 2);
    return from_start - place.number(1);
  });
}

/// It is no product, since no runtime would quantise these coordinates.
Results affine_grid(const Site& site) {
  const Value theta = site.input_of_rank(0, 3, 3);
  const Index axes = theta.shape()[1];
  const Indices size = site.input(1).known_integers();
  site.require_list("size", size, axes + 2, 0);
  if (theta.shape() != Shape{size[0], axes, axes + 1}) {
    site.refuse(codes::shape_mismatch, "of the size ", size, " cannot use a theta of ",
                theta.shape());
  }
  const auto column = [&](Index place) {
    const Shape ones{Indices(static_cast<std::size_t>(axes), 1)};
    return reshape(slice(theta, 2, place, 1), Shape{size[0]} + ones + Shape{axes});
  };
  Value grid = column(axes);
  for (Index axis = 0; axis < axes; ++axis) {
    const Value line = convert(even_coordinates(site, size[axis + 2]), theta.element());
    const Value coordinates = along(line, axis + 1, axes + 2);
    grid = grid + (coordinates * column(axes - 1 - axis));
  }
  return grid;
}

}  // namespace

Rules grid_rules() {
  return {
      {"AffineGrid", affine_grid, {2, {{"align_corners"}}}},
      {"GridSample", grid_sample, {2, {{"align_corners"}, {"mode"}, {"padding_mode"}}}},
  };
}

}  // namespace ulpscope::onnx
