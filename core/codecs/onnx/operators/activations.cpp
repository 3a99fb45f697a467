// Activations, and the two softmaxes.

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

Results gelu(const Site& site) {
  return make("gelu", {site.input()},
              {{"approximate", site.choice("approximate", {"none", "tanh"})}});
}

Value softmax(const Value& x, Index axis) { return make("softmax", {x}, {{"axis", axis}}); }

Value log_softmax(const Value& x, Index axis) {
  const Value shifted = x - greatest(x, {axis});
  return shifted - make("ulpscope.log", {sum(make("exp", {shifted}), {axis})});
}

/// Before opset 13, all the axes from `axis` on are normalised together.
Rule over_axis(std::string_view op_type, Value (*normalise)(const Value&, Index)) {
  return {op_type, [normalise](const Site& site) {
            const Value x = site.input();
            const bool is_early = site.opset() < 13;
            const Index axis = site.axis(site.integer("axis", is_early ? 1 : -1), x.rank());
            const Shape shape = x.shape();
            const Shape lines = shape.before(axis) + Shape{shape.from(axis).element_count()};
            return reshape(normalise(reshape(x, is_early ? lines : shape), axis), shape);
          }};
}

}  // namespace

Rules activation_rules() {
  return {
      {"Gelu", gelu},
      {"HardSigmoid",
       [](const Site& site) {
         return hard_sigmoid(site.input(), site.real("alpha", 0.2F), site.real("beta", 0.5F));
       }},
      {"HardSwish",
       [](const Site& site) { return site.input() * hard_sigmoid(site.input(), 1.0 / 6, 0.5); }},
      {"LeakyRelu", leaky_relu},
      over_axis("LogSoftmax", log_softmax),
      {"Relu", relu},
      {"Sigmoid", [](const Site& site) { return make("ulpscope.logistic", {site.input()}); }},
      over_axis("Softmax", softmax),
  };
}

}  // namespace ulpscope::onnx
