// Linear quantisation, to integers and to narrow floats.

#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"
#include "codecs/onnx/powers_of_two.hpp"

namespace ulpscope::onnx {
namespace {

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

/// The type that an attribute names, or else that of the scale. Nothing computes in float8e8m0.
ElementType named_or_scale_type(const Site& site, std::string_view attribute) {
  if (const Index named = site.integer(attribute, 0); named != 0) {
    return element_type(named);
  }
  const ElementType type = site.input(1).element();
  return type == float8e8m0 ? formats::float32 : type;
}

Results quantise(const Site& site) {
  const auto zero =
      site.optional_input(2).transform([&](const Value& given) { return spread(site, given); });
  const Index asked = site.integer("output_dtype", 0);
  const ElementType type = zero ? zero->element() : (asked != 0 ? element_type(asked) : uint8);
  const ElementType stated = named_or_scale_type(site, "precision");
  // A quotient of integers would be cut short, and not rounded.
  const ElementType working = stated.is_float() ? stated : formats::float64;
  const Value scale = convert(spread(site, site.input(1)), working);
  const Value steps = convert(site.input(), working) / scale;
  if (type.is_float() && !site.flag("saturate", true)) {
    return convert(zero ? steps + convert(*zero, working) : steps, type);
  }
  return codes_of(steps, zero, type);
}

/// Steps are scaled in float32, so that they cannot overflow a narrow type.
Results dequantise(const Site& site) {
  const auto zero =
      site.optional_input(2).transform([&](const Value& given) { return spread(site, given); });
  const Value steps = steps_of(site.input(), zero);
  const Value real = dequantised({steps, spread(site, site.input(1))});
  return convert(real, named_or_scale_type(site, "output_dtype"));
}

Results dynamic_quantiser(const Site& site) {
  const auto [codes, scale, zero_point] = quantise_dynamically(site.input());
  return Values{codes, scale, *zero_point};
}

}  // namespace

Rules quantisation_rules() {
  Rules rules{
      {"DequantizeLinear",
       dequantise,
       {3, {{"axis", 13}, {"block_size", 21}, {"output_dtype", 23}}}},
      {"DynamicQuantizeLinear", dynamic_quantiser, {1}},
      {"QuantizeLinear",
       quantise,
       {3,
        {{"axis", 13},
         {"block_size", 21},
         {"output_dtype", 21},
         {"precision", 23},
         {"saturate", 19}}}},
      {"com.microsoft.DequantizeLinear", dequantise, {3, {{"axis"}}}},
      {"com.microsoft.QuantizeLinear", quantise, {3, {{"axis"}}}},
  };
  rules.append_range(integer_product_rules());
  rules.append_range(packing_rules());
  return rules;
}

}  // namespace ulpscope::onnx
