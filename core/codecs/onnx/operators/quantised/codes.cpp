#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx {

Quantised quantised_input(const Site& site, std::size_t codes, std::size_t scale,
                          std::size_t zero_point) {
  const auto parameter = [](const Value& given) {
    return given.shape().element_count() == 1 ? reshape(given, {}) : given;
  };
  return {site.input(codes), parameter(site.input(scale)),
          site.optional_input(zero_point).transform(parameter)};
}

Quantised quantised_input(const Site& site, std::size_t first) {
  return quantised_input(site, first, first + 1, first + 2);
}

Value steps_of(const Value& codes, const std::optional<Value>& zero_point) {
  const bool has_floats =
      codes.element().is_float() || (zero_point && zero_point->element().is_float());
  const ElementType exact = has_floats ? ElementType{formats::float32} : int32;
  const Value steps = convert(codes, exact);
  return zero_point ? steps - broadcast(convert(*zero_point, exact), codes.shape()) : steps;
}

Value dequantised(const Quantised& x) {
  const Value steps = steps_of(x.codes, x.zero_point);
  const Value scale = convert(x.scale, formats::float32);
  const Value real = convert(steps, formats::float32);
  return real * broadcast(scale, real.shape());
}

Value codes_of(const Value& steps, const std::optional<Value>& zero_point,
               const ElementType& type) {
  if (type.is_float()) {
    return convert_saturating(zero_point ? steps + convert(*zero_point, steps.element()) : steps,
                              type);
  }
  // By way of int32, to which a float converts with saturation.
  Value whole = convert(convert(make("ulpscope.round_even", {steps}), int32), int64);
  if (zero_point) {
    whole = whole + convert(*zero_point, int64);
  }
  const Value like = numbers(steps.builder(), type, {0}, {});
  const Value low = convert(like.lowest(), int64);
  return convert(make("ulpscope.clamp", {low, whole, convert(like.highest(), int64)}), type);
}

Quantised quantise_dynamically(const Value& x) {
  const Indices axes = indices_below(x.rank());
  const Value zero = x.number(0);
  const Value low = minimum(reshape(least(x, axes), {}), zero);
  const Value range = maximum(reshape(greatest(x, axes), {}), zero) - low;
  // A tensor of zeros has no range, and runtimes give it the scale 1.
  const Value is_flat = compare(range, "EQ", zero);
  const Value step = range / x.number(255);
  const Value scale = select(is_flat, x.number(1), step);
  const Value zero_point = codes_of(zero - (low / scale), std::nullopt, uint8);
  return {codes_of(x / scale, zero_point, uint8), scale, zero_point};
}

/// Every step is elementwise, so that a large weight can be unpacked a piece at a time.
Value split_bytes(const Value& bytes, int bits, bool is_low_first) {
  std::vector<double> shifts;
  for (int shift = 0; shift < uint8.width; shift += bits) {
    shifts.push_back(is_low_first ? shift : uint8.width - bits - shift);
  }
  const Value counts = numbers(bytes.builder(), uint8, shifts, {std::ssize(shifts)});
  const Value column = reshape(bytes, bytes.shape() + Shape{1});
  // The conversion drops the bits above each code.
  return convert(elementwise("ulpscope.shift_right_logical", {column, counts}),
                 IntegerFormat{false, bits});
}

Value unpacked(const Value& bytes, int bits, Index count) {
  const Index last = bytes.rank() - 1;
  const Shape shape = bytes.shape().with(last, bytes.shape().back() * (uint8.width / bits));
  return slice(bits == uint8.width ? bytes : reshape(split_bytes(bytes, bits), shape), last, 0,
               count);
}

}  // namespace ulpscope::onnx
