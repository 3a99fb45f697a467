// Activations, and the softmaxes. No step of a formula overflows unless its result does.

#include "codecs/onnx/operators/activations.hpp"

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

Results relu(const Site& site) {
  const Value x = site.input();
  return x.element().is_float() ? make("relu", {x}) : maximum(x, x.number(0));
}

Results leaky_relu(const Site& site) {
  const Value x = site.input();
  const Value is_negative = compare(x, "LT", x.number(0));
  return select(is_negative, x * x.number(site.real("alpha", 0.01F)), x);
}

Value hard_sigmoid(const Value& x, double alpha, double beta) {
  const Value scaled = x * x.number(alpha);
  return clamp(scaled + x.number(beta), 0, 1);
}

Value negative_part(const Value& x) { return minimum(x, x.number(0)); }

Value where_negative(const Value& x, const Value& replacement) {
  return select(compare(x, "LT", x.number(0)), replacement, x);
}

Results parametric_relu(const Site& site) {
  const Value x = site.input();
  Value slope = site.input(1);
  // Before opset 7, a vector had a slope for each channel.
  if (site.opset() < 7 && slope.rank() == 1 && x.rank() > 1) {
    slope = along(slope, 1, x.rank());
  }
  return where_negative(x, negative_part(x) * broadcast(slope, x.shape()));
}

Value elu(const Value& x, double alpha) {
  return where_negative(x, make("ulpscope.expm1", {negative_part(x)}) * x.number(alpha));
}

Results selu(const Site& site) {
  const bool is_early = site.opset() < 6;
  const Value unscaled = elu(site.input(), site.real("alpha", is_early ? 1.6732F : 1.6732632F));
  return unscaled * unscaled.number(site.real("gamma", is_early ? 1.0507F : 1.050701F));
}

Results celu(const Site& site) {
  const Value x = site.input();
  const Value alpha = x.number(site.real("alpha", 1));
  return where_negative(x, make("ulpscope.expm1", {negative_part(x) / alpha}) * alpha);
}

Results thresholded_relu(const Site& site) {
  const Value x = site.input();
  return select(compare(x, "GT", x.number(site.real("alpha", 1))), x, x.number(0));
}

Value shrunk(const Site& site, const Value& x) {
  const Value threshold = x.number(site.real("lambd", 0.5F));
  const Value bias = x.number(site.real("bias", 0));
  const Value above = select(compare(x, "GT", threshold), x - bias, x.number(0));
  return select(compare(x, "LT", -threshold), x + bias, above);
}

Results shrink(const Site& site) {
  const Value x = site.input();
  if (x.element().is_float()) {
    return shrunk(site, x);
  }
  return beyond_plans({x}, [&](const Values& whole) {
    return convert(shrunk(site, convert(whole[0], formats::float64)), x.element());
  });
}

Value softplus(const Value& x) {
  return maximum(x, x.number(0)) + make("ulpscope.log1p", {make("exp", {-absolute(x)})});
}

Value mish(const Value& x) { return x * make("tanh", {softplus(x)}); }

Value softsign(const Value& x) { return x / (absolute(x) + x.number(1)); }

Value sigmoid(const Value& x) { return make("ulpscope.logistic", {x}); }

Value hard_swish(const Value& x) { return x * hard_sigmoid(x, 1.0 / 6, 0.5); }

Rule plain_activation(std::string_view op_type, Value (*activate)(const Value&)) {
  return {op_type, [activate](const Site& site) { return activate(site.input()); }, {1}};
}

Value gelu(const Site& site, const Value& x) {
  return make("gelu", {x}, {{"approximate", site.choice("approximate", {"none", "tanh"})}});
}

Value swish(const Site& site, const Value& x) {
  const double alpha = site.real("alpha", 1);
  return x * sigmoid(alpha == 1 ? x : x * x.number(alpha));
}

/// The input that the activated first one multiplies. It does not broadcast.
Value gated_input(const Site& site) {
  if (site.input(1).shape() != site.input(0).shape()) {
    site.refuse(codes::shape_mismatch, "needs two inputs of one shape, but got ",
                site.input(0).shape(), " and ", site.input(1).shape());
  }
  return site.input(1);
}

Results gated_gelu(const Site& site) {
  const Value gate = gelu(site, widened(site.input()));
  return convert(gate * widened(gated_input(site)), site.input().element());
}

Results gated_swish(const Site& site) {
  const Value gate = swish(site, site.input());
  return gate * gated_input(site);
}

Value softmax(const Value& x, Index axis) { return make("softmax", {x}, {{"axis", axis}}); }

Value hardmax(const Value& x, Index axis) {
  const Value chosen = place_of_greatest(x, axis, false);
  return convert(compare(iota(x.builder(), x.shape(), axis), "EQ", chosen), x.element());
}

/// Before opset 13, all the axes from `axis` on are normalised together.
Rule over_axis(std::string_view op_type, Value (*normalise)(const Value&, Index)) {
  return {op_type,
          [normalise](const Site& site) {
            const Value x = site.input();
            const bool is_early = site.opset() < 13;
            const Index axis = site.axis(site.integer("axis", is_early ? 1 : -1), x.rank());
            const Shape shape = x.shape();
            const Shape lines = shape.before(axis) + Shape{shape.from(axis).element_count()};
            return reshape(normalise(reshape(x, is_early ? lines : shape), axis), shape);
          },
          {1, {{"axis"}}}};
}

}  // namespace

Value log_softmax(const Value& x, Index axis) {
  const Value shifted = x - greatest(x, {axis});
  const Value powers = make("exp", {shifted});
  const Value total = sum(powers, {axis});
  // Where the other terms vanish beside the greatest, their own sum is the logarithm.
  const Value others =
      sum(select(compare(shifted, "LT", x.number(0)), powers, x.number(0)), {axis});
  const Value is_lost = compare(total, "EQ", x.number(1));
  return shifted - select(is_lost, others, make("ulpscope.log", {total}));
}

Rules activation_rules() {
  const Schema with_alpha{1, {{"alpha"}}};
  return {
      {"Celu", celu, with_alpha},
      {"Elu", [](const Site& site) { return elu(site.input(), site.real("alpha", 1)); },
       with_alpha},
      {"GeGLU", gated_gelu, {2, {{"approximate"}}}},
      {"Gelu", [](const Site& site) { return gelu(site, site.input()); }, {1, {{"approximate"}}}},
      {"HardSigmoid",
       [](const Site& site) {
         return hard_sigmoid(site.input(), site.real("alpha", 0.2F), site.real("beta", 0.5F));
       },
       {1, {{"alpha"}, {"beta"}}}},
      {"LeakyRelu", leaky_relu, with_alpha},
      {"PRelu", parametric_relu, {2}},
      {"Relu", relu, {1}},
      {"Selu", selu, {1, {{"alpha"}, {"gamma"}}}},
      {"Shrink", shrink, {1, {{"bias"}, {"lambd"}}}},
      {"SwiGLU", gated_swish, {2, {{"alpha"}}}},
      {"Swish", [](const Site& site) { return swish(site, site.input()); }, with_alpha},
      {"ThresholdedRelu", thresholded_relu, with_alpha},
      plain_activation("HardSwish", hard_swish),
      plain_activation("Mish", mish),
      plain_activation("Sigmoid", sigmoid),
      plain_activation("Softplus", softplus),
      plain_activation("Softsign", softsign),
      over_axis("Hardmax", hardmax),
      over_axis("LogSoftmax", log_softmax),
      over_axis("Softmax", softmax),
  };
}

}  // namespace ulpscope::onnx
