// Convolutions. The bias is added last.

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/window.hpp"

namespace ulpscope::onnx {
namespace {

Value weights_of(const Site& site) {
  const Value x = site.input_of_rank(0, 3);
  const Value weights = site.input_of_rank(1, x.rank(), x.rank());
  if (weights.element() != x.element()) {
    site.refuse(codes::type_mismatch, "cannot mix ", x.element(), " with ", weights.element());
  }
  const Indices kernel = weights.shape().from(2).extents();
  if (const Indices stated = site.list("kernel_shape", kernel); stated != kernel) {
    site.refuse(codes::shape_mismatch, "has the kernel_shape ", stated,
                ", but weights of the shape ", weights.shape());
  }
  return weights;
}

Index groups_of(const Site& site) {
  const Index groups = site.integer("group", 1);
  site.require_list("group", {groups}, 1, 1);
  return groups;
}

/// `spacing` spreads the operand's elements apart, and the kernel is flipped on `flipped` axes.
Value convolve(const Site& site, const Value& weights, const Window& window, const Indices& spacing,
               const Indices& flipped) {
  const Indices layout = indices_below(weights.rank());
  const Value sums = make("ulpscope.convolution", {site.input(), weights},
                          {{"input_dimensions", layout},
                           {"kernel_dimensions", layout},
                           {"output_dimensions", layout},
                           {"window_strides", window.strides},
                           {"padding_low", window.low},
                           {"padding_high", window.high},
                           {"lhs_dilation", spacing},
                           {"rhs_dilation", window.dilations},
                           {"reversed_dimensions", flipped},
                           {"feature_group_count", groups_of(site)},
                           {"batch_group_count", Index{1}}});
  const auto bias = site.optional_input(2);
  return bias ? sums + broadcast(along(*bias, 1, sums.rank()), sums.shape()) : sums;
}

Results convolution(const Site& site) {
  const Value weights = weights_of(site);
  const Window window = sliding_window(site, site.input(), weights.shape().from(2).extents());
  return convolve(site, weights, window, Indices(window.sizes.size(), 1), {});
}

/// From [in, out / group, tap...] to [out, in / group, tap...].
Value swap_channels(const Site& site, const Value& weights) {
  const Shape shape = weights.shape();
  const Index groups = groups_of(site);
  if (shape[0] % groups != 0) {
    site.refuse(codes::shape_mismatch, "cannot split ", counted(shape[0], "channel"), " into ",
                groups, " equal groups");
  }
  Indices order = indices_below(shape.rank() + 1);
  std::swap(order[1], order[2]);
  const Value grouped = reshape(weights, Shape{groups, shape[0] / groups} + shape.from(1));
  return reshape(permute(grouped, order),
                 Shape{saturating_multiply(groups, shape[1]), shape[0] / groups} + shape.from(2));
}

/// It is the convolution of the spread operand with the flipped kernel, whose padding is what the
/// attribute's padding does not cut away.
Results transposed_convolution(const Site& site) {
  const Value weights = weights_of(site);
  const Shape extents = site.input().shape().from(2);
  Window window{site, weights.shape().from(2).extents(), extents.rank()};
  const Indices extra = site.list("output_padding", Indices(window.sizes.size()));
  site.require_list("output_padding", extra, extents.rank(), 0);
  Shape wanted{site.list("output_shape", Indices{})};
  if (wanted.rank() > 0) {
    wanted = wanted.from(wanted.rank() == extents.rank() + 2 ? 2 : 0);
    site.require_list("output_shape", wanted.extents(), extents.rank(), 1);
  }
  for (Index axis = 0; axis < extents.rank(); ++axis) {
    const Index stride = window.strides[axis];
    const Index spread = saturating_multiply(extents[axis] - 1, stride) + 1;
    const Index full = saturating_add(spread, window.span(axis) - 1 + extra[axis]);
    Index length = full - window.low[axis] - window.high[axis];
    if (wanted.rank() > 0 || window.pads_to_same()) {
      length = wanted.rank() > 0 ? wanted[axis] : saturating_multiply(extents[axis], stride);
      window.share_padding(axis, full - length);
    }
    window.check_stated_pads(site, axis);
    window.high[axis] = length + window.low[axis] - spread;
    window.low[axis] = window.span(axis) - 1 - window.low[axis];
  }
  const Indices spacing = std::exchange(window.strides, Indices(window.sizes.size(), 1));
  return convolve(site, swap_channels(site, weights), window, spacing,
                  indices_below(extents.rank()));
}

}  // namespace

Rules convolution_rules() {
  return {
      {"Conv", convolution, convolution_schema(3)},
      {"ConvTranspose", transposed_convolution,
       convolution_schema(3, {{"output_padding"}, {"output_shape"}})},
  };
}

}  // namespace ulpscope::onnx
