// DeformConv: the pixels under each moved tap, and then one convolution over channels and taps.

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/sampling/taps.hpp"
#include "codecs/onnx/operators/window.hpp"

namespace ulpscope::onnx {
namespace {

/// [batch, channel, tap, place]. Each group of channels that shares offsets is an image of its own.
Value deformed_columns(const Site& site, const Window& window, const Shape& places) {
  const Shape shape = site.input().shape();
  const Index groups = site.integer("offset_group", 1);
  if (groups < 1 || shape[1] % groups != 0) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(shape[1], "channel"), " into ",
                counted(groups, "group"), " of offsets");
  }
  const Index cells = Shape{window.sizes}.element_count();
  const Index moved_taps = saturating_multiply(groups, cells);
  const Value given = input_of_shape(
      site, 2, Shape{shape[0], saturating_multiply(moved_taps, window.rank())} + places);
  const Shape samples{shape[0] * groups, cells, places.element_count()};
  const Value offsets = reshape(given, {samples[0], cells, window.rank(), samples[2]});
  std::vector<Taps> taps;
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const Value unmoved =
        reshape(tap_places(site.builder(), window, places, axis), samples.from(1));
    const Value positions = beyond_plans(
        {unmoved, reshape(slice(offsets, 2, axis, 1), samples)}, [&](const Values& parts) {
          const Value pixel = parts[0] - integers(parts[0].builder(), {window.low[axis]}, {});
          return convert(pixel, formats::float64) + parts[1];
        });
    taps.push_back(taps_around(positions, 2, shape[axis + 2], zero_outside));
  }
  const Value images = reshape(site.input(), Shape{samples[0], shape[1] / groups} + shape.from(2));
  Value columns = sample(images, iota(site.builder(), samples, 0), taps);
  if (site.optional_input(4)) {
    const Value mask = input_of_shape(site, 4, Shape{shape[0], moved_taps} + places);
    columns = columns * reshape(mask, samples + Shape{1});
  }
  return reshape(with_channels_second(columns), shape.before(2) + samples.from(1));
}

Results deformable_convolution(const Site& site) {
  const Value x = site.input_of_rank(0, 3);
  const Value weights = site.input_of_rank(1, x.rank(), x.rank());
  const Shape kernel{site.list("kernel_shape", weights.shape().from(2).extents())};
  input_of_shape(site, 1, weights.shape().before(2) + kernel);
  const Window window = sliding_window(site, x, kernel.extents());
  Indices places;
  for (Index axis = 0; axis < window.rank(); ++axis) {
    const Index room =
        x.shape()[axis + 2] + window.low[axis] + window.high[axis] - window.span(axis);
    places.push_back((room / window.strides[axis]) + 1);
  }
  const Index groups = site.integer("group", 1);
  site.require_list("group", {groups}, 1, 1);
  const Indices layout = indices_below(4);
  const Value sums =
      make("ulpscope.convolution",
           {deformed_columns(site, window, Shape{places}),
            reshape(weights, weights.shape().before(2) + Shape{kernel.element_count(), 1})},
           {{"input_dimensions", layout},
            {"kernel_dimensions", layout},
            {"output_dimensions", layout},
            {"window_strides", Indices{1, 1}},
            {"padding_low", Indices{0, 0}},
            {"padding_high", Indices{0, 0}},
            {"lhs_dilation", Indices{1, 1}},
            {"rhs_dilation", Indices{1, 1}},
            {"reversed_dimensions", Indices{}},
            {"feature_group_count", groups},
            {"batch_group_count", Index{1}}});
  const Value result = reshape(sums, sums.shape().before(2) + Shape{places});
  const auto bias = site.optional_input(3);
  return bias ? result + broadcast(along(*bias, 1, result.rank()), result.shape()) : result;
}

}  // namespace

Rules deformable_rules() {
  return {
      {"DeformConv",
       deformable_convolution,
       {5, {{"dilations"}, {"group"}, {"kernel_shape"}, {"offset_group"}, {"pads"}, {"strides"}}}}};
}

}  // namespace ulpscope::onnx
