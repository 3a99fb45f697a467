// Activations. Each step of a formula rounds to the node's format.

#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

Tensor relu(const Call& call) {
  return call.arithmetic.maximum(call.operand(), constant(call.operand(), 0));
}

/// Both halves take the exponential of a number that is not positive, which cannot overflow.
Tensor sigmoid(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& operand = call.operand();
  const Tensor one = constant(operand, 1);
  return branch(
      arithmetic.compare(operand, Comparison::greater, constant(operand, 0)), operand,
      [&](const Tensor& x) {
        return arithmetic.divide(one, arithmetic.add(one, arithmetic.exp(arithmetic.negate(x))));
      },
      [&](const Tensor& x) {
        const Tensor power = arithmetic.exp(x);
        return arithmetic.divide(power, arithmetic.add(one, power));
      });
}

Tensor softplus(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& operand = call.operand();
  const auto plain = [&](const Tensor& x) {
    return arithmetic.log(arithmetic.add(constant(x, 1), arithmetic.exp(x)));
  };
  return branch(
      arithmetic.compare(operand, Comparison::greater, constant(operand, 0)), operand,
      [&](const Tensor& x) { return arithmetic.add(x, plain(arithmetic.negate(x))); }, plain);
}

Shape safe_log_shape(const Check& check) {
  require_scalar(check, 1, "epsilon");
  return check.shape();
}

Tensor safe_log(const Call& call) {
  return call.arithmetic.log(call.arithmetic.add(softplus(call), call.operand(1)));
}

/// erf(x / √2)
Tensor exact_gate(Arithmetic& arithmetic, const Tensor& x) {
  // The root is a constant, so its flags are dropped.
  const Tensor root_of_half = Arithmetic{}.square_root(constant(x, 1, 2));
  return arithmetic.evaluate(scalar::Function::erf, arithmetic.multiply(x, root_of_half));
}

/// tanh(√(2/π) (x + 0.044715 x³)). Both constants are the float64 ones, in wider formats too.
Tensor approximate_gate(Arithmetic& arithmetic, const Tensor& x) {
  const Tensor scale = constant(x, 7186705221432913, std::uint64_t{1} << 53);
  const Tensor cubic_weight = constant(x, 6444110634811895, std::uint64_t{1} << 57);
  const Tensor cube = arithmetic.multiply(arithmetic.multiply(x, x), x);
  const Tensor inner = arithmetic.apply(Operation::fused_multiply_add, {cubic_weight, cube, x});
  return arithmetic.evaluate(scalar::Function::tanh, arithmetic.multiply(scale, inner));
}

Tensor gelu(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& x = call.operand();
  const Tensor half = arithmetic.multiply(x, constant(x, 1, 2));
  const Tensor gate = call.node.choice("approximate") == "tanh" ? approximate_gate(arithmetic, x)
                                                                : exact_gate(arithmetic, x);
  return arithmetic.multiply(half, arithmetic.add(constant(x, 1), gate));
}

}  // namespace

Operators activations() {
  return {
      pointwise("relu", "relu", "The greater of x and 0", 1, Domain::floats, relu),
      pointwise("sigmoid", "sigm", "1 / (1 + exp(-x))", 1, Domain::floats, sigmoid),
      pointwise("softplus", "splus", "log(1 + exp(x))", 1, Domain::floats, softplus,
                {.autocasts_to_float32 = true}),
      pointwise("safe_log", "slog", "log(softplus(x) + epsilon), with a scalar epsilon", 2,
                Domain::floats, safe_log,
                {.shape_rule = safe_log_shape, .autocasts_to_float32 = true, .is_logarithm = true}),
      pointwise("gelu", "gelu", "x times the normal distribution function of x, by erf or by tanh",
                1, Domain::floats, gelu,
                {.attributes = {{"approximate", AttributeType::choice, false, {"none", "tanh"}}}}),
  };
}

}  // namespace ulpscope::ops
