// Linear quantisation, to integers and to narrow floats.

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

constexpr IntegerFormat uint8{false, 8};

/// A scale or a zero point: one for the tensor, or one for each index or block along an axis.
Value spread(const Site& site, const Value& parameter) {
  const Value x = site.input();
  if (parameter.shape().element_count() == 1) {
    return reshape(parameter, {});
  }
  const Index axis = site.axis(site.integer("axis", 1), x.rank());
  const Index block = site.integer("block_size", 0);
  site.require_list("block_size", {block}, 1, 0);
  const Index extent = x.shape()[axis];
  const Shape wanted =
      block == 0 ? Shape{extent} : x.shape().with(axis, (extent + block - 1) / block);
  if (parameter.shape() != wanted) {
    site.refuse(codes::shape_mismatch, "of ", x.shape(),
                " needs scales and zero points of the shape ", wanted, ", but got ",
                parameter.shape());
  }
  if (block == 0) {
    return along(parameter, axis, x.rank());
  }
  const Value places = iota(site.builder(), {extent}, 0);
  return take(parameter, axis, places / places.number(static_cast<double>(block)));
}

/// By way of int32, to which a float converts with saturation.
Value to_integers(const Value& scaled, const std::optional<Value>& zero, const ElementType& type) {
  Value steps = convert(convert(make("ulpscope.round_even", {scaled}), int32), int64);
  if (zero) {
    steps = steps + convert(*zero, int64);
  }
  const Value like = numbers(scaled.builder(), type, {0}, {});
  const Value low = convert(like.lowest(), int64);
  return convert(make("ulpscope.clamp", {low, steps, convert(like.highest(), int64)}), type);
}

Results quantise(const Site& site) {
  const auto zero =
      site.optional_input(2).transform([&](const Value& given) { return spread(site, given); });
  const Index asked = site.integer("output_dtype", 0);
  const ElementType type = zero ? zero->element() : (asked != 0 ? element_type(asked) : uint8);
  const Index precision = site.integer("precision", 0);
  const ElementType working = precision != 0 ? element_type(precision) : site.input(1).element();
  const Value scale = convert(spread(site, site.input(1)), working);
  const Value scaled = convert(site.input(), working) / scale;
  if (!type.is_float()) {
    return to_integers(scaled, zero, type);
  }
  const Value shifted = zero ? scaled + convert(*zero, working) : scaled;
  return site.flag("saturate", true) ? convert_saturating(shifted, type) : convert(shifted, type);
}

Results dequantise(const Site& site) {
  const Index asked = site.integer("output_dtype", 0);
  const ElementType type = asked != 0 ? element_type(asked) : site.input(1).element();
  // Steps are counted exactly, and scaled in float32 so that they cannot overflow a narrow type.
  const ElementType exact =
      site.input().element().is_float() ? ElementType{formats::float32} : int32;
  Value steps = convert(site.input(), exact);
  if (const auto zero = site.optional_input(2)) {
    steps = steps - convert(spread(site, *zero), exact);
  }
  const Value scale = convert(spread(site, site.input(1)), formats::float32);
  return convert(convert(steps, formats::float32) * scale, type);
}

Results quantise_dynamically(const Site& site) {
  const Value x = site.input();
  const Indices axes = indices_below(x.rank());
  const Value zero = x.number(0);
  const Value low = minimum(reshape(least(x, axes), {}), zero);
  const Value range = maximum(reshape(greatest(x, axes), {}), zero) - low;
  // A tensor of zeros has no range, and runtimes give it the scale 1.
  const Value is_flat = compare(range, "EQ", zero);
  const Value step = range / x.number(255);
  const Value scale = select(is_flat, x.number(1), step);
  const Value zero_point = to_integers(zero - (low / scale), std::nullopt, uint8);
  return Values{to_integers(x / scale, zero_point, uint8), scale, zero_point};
}

}  // namespace

Rules quantisation_rules() {
  return {
      {"DequantizeLinear", dequantise},
      {"DynamicQuantizeLinear", quantise_dynamically},
      {"QuantizeLinear", quantise},
  };
}

}  // namespace ulpscope::onnx
