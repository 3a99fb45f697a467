// Arithmetic and elementary functions, element by element.

#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
#include "tensor/movement.hpp"

namespace ulpscope::ops {
namespace {

/// Where a quotient toward zero lies above the true one.
Tensor was_rounded_up(Arithmetic& arithmetic, const Tensor& remainder, const Tensor& y) {
  using enum Comparison;
  const Tensor zero = constant(y, 0);
  const Tensor signs_differ = arithmetic.compare(arithmetic.compare(y, less, zero), not_equal,
                                                 arithmetic.compare(remainder, less, zero));
  return arithmetic.multiply(arithmetic.compare(remainder, not_equal, zero), signs_differ);
}

/// Python's floor division, for divisors that are not zero. It starts from the exact remainder, so
/// that 1 // 0.1 is 9 although 1 / 0.1 rounds to 10.
Tensor floor_divide_by_nonzero(Arithmetic& arithmetic, const Tensor& x, const Tensor& y) {
  using enum Comparison;
  const Tensor zero = constant(x, 0);
  const auto plus_where = [&](const Tensor& mask, const Tensor& values, const Tensor& step) {
    return branch(
        mask, values, [&](const Tensor& chosen) { return arithmetic.add(chosen, step); },
        std::identity{});
  };

  const Tensor remainder = arithmetic.apply(Operation::remainder, {x, y});
  const Tensor went_up = was_rounded_up(arithmetic, remainder, y);
  const Tensor quotient =
      plus_where(went_up, arithmetic.divide(arithmetic.subtract(x, remainder), y),
                 arithmetic.negate(constant(x, 1)));

  const Tensor is_zero = arithmetic.compare(quotient, equal, zero);
  const Tensor ratio =
      arithmetic.divide(take_where(is_zero, true, x), take_where(is_zero, true, y));
  const Format& format = x.element_type().format();
  const Tensor signed_zero = arithmetic.map(
      {ratio}, format, [&](auto words) { return Rounded{format.zero(format.sign(words[0]))}; });

  const Tensor nonzero = take_where(is_zero, false, quotient);
  const Tensor floor = arithmetic.apply(Operation::floor, {nonzero});
  const Tensor is_nearer_above =
      arithmetic.compare(arithmetic.subtract(nonzero, floor), greater, constant(x, 1, 2));
  return merge(is_zero, signed_zero, plus_where(is_nearer_above, floor, constant(x, 1)));
}

Tensor floor_divide(Arithmetic& arithmetic, const Tensor& x, const Tensor& y) {
  const Tensor by_zero = arithmetic.compare(y, Comparison::equal, constant(y, 0));
  const auto where = [&](bool side, const Tensor& from) { return take_where(by_zero, side, from); };
  const Tensor unbounded = arithmetic.divide(where(true, x), where(true, y));
  const Tensor floors = floor_divide_by_nonzero(arithmetic, where(false, x), where(false, y));
  return merge(by_zero, unbounded, floors);
}

Tensor divide_integers(Arithmetic& arithmetic, const Tensor& x, const Tensor& y, bool floors) {
  using enum Comparison;
  const Tensor zero = constant(x, 0);
  const Tensor by_zero = arithmetic.compare(y, equal, zero);
  if (contains(by_zero, true)) {
    fail(error(codes::domain_error, "an integer is divided by zero: in the divisor, ",
               describe_first(by_zero, true, y)));
  }
  Tensor quotient = arithmetic.divide(x, y);
  if (!floors) {
    return quotient;
  }
  const Tensor remainder = arithmetic.apply(Operation::remainder, {x, y});
  const Tensor went_up = was_rounded_up(arithmetic, remainder, y);
  return select(went_up, arithmetic.subtract(quotient, constant(x, 1)), quotient);
}

Tensor divide(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& x = call.operand(0);
  const Tensor& y = call.operand(1);
  if (!call.node.attributes.has("rounding_mode")) {
    return arithmetic.divide(x, y);
  }
  const bool floors = call.node.choice("rounding_mode") == "floor";
  if (call.element().is_integer()) {
    return divide_integers(arithmetic, x, y, floors);
  }
  return floors ? floor_divide(arithmetic, x, y)
                : arithmetic.apply(Operation::truncate, {arithmetic.divide(x, y)});
}

void refuse_true_division_of_integers(const Check& check) {
  if (check.element().is_integer() && !check.node.attributes.has("rounding_mode")) {
    fail(error(codes::unsupported_type, "there is no true division of ", check.element())
             .in_field("dtype")
             .with_fix(R"(set rounding_mode to "trunc" or "floor", or cast to a float first)"));
  }
}

Tensor clamp_min(const Call& call) {
  const Tensor& bound = call.operand(1);
  return select(is_nan(call.arithmetic, bound), bound,
                keep_greater(call.arithmetic, call.operand(0), bound));
}

Tensor reciprocal(const Call& call) {
  return call.arithmetic.divide(constant(call.operand(), 1), call.operand());
}

Tensor square_root(const Call& call) {
  return clamped_square_root(call.arithmetic, call.operand());
}

Tensor reciprocal_square_root(const Call& call) {
  const Tensor& x = call.operand();
  return call.arithmetic.divide(constant(x, 1), call.arithmetic.square_root(x));
}

Tensor logarithm(const Call& call) {
  const Tensor& x = call.operand();
  const Tensor is_positive = call.arithmetic.compare(x, Comparison::greater, constant(x, 0));
  if (contains(is_positive, false)) {
    fail(error(codes::domain_error, "log needs positive values, but in ", call.element(), " ",
               describe_first(is_positive, false, x))
             .with_fix("clamp the operand from below, or use safe_log"));
  }
  return call.arithmetic.log(x);
}

}  // namespace

Operators elementwise() {
  using enum Domain;
  using scalar::Function;
  const Operator widened{.autocasts_to_float32 = true};
  const Operator widened_and_positive{.autocasts_to_float32 = true, .positive = Positive::operands};
  return {
      pointwise("add", "+", "x + y", 2, numbers, kernel_of(Operation::add),
                {.is_linear = true, .positive = Positive::like_result}),
      pointwise("sub", "-", "x - y", 2, numbers, kernel_of(Operation::subtract),
                {.is_linear = true}),
      pointwise("mul_elem", "*", "x * y", 2, numbers, kernel_of(Operation::multiply),
                {.is_linear = true, .positive = Positive::like_result}),
      pointwise("div", "/", "x / y, or that quotient rounded toward zero or downward", 2, numbers,
                divide,
                {.attributes = {{"rounding_mode", AttributeType::choice, true, {"trunc", "floor"}}},
                 .run_rule = refuse_true_division_of_integers,
                 .may_stop = [](const Node& node) { return node.type.element.is_integer(); },
                 .positive = Positive::divisor}),
      pointwise("pow", "pow", "x to the power y", 2, numbers, kernel_of(Operation::power), widened),
      pointwise("max_elem", "max", "The greater of x and y, or a NaN if either is one", 2, numbers,
                kernel_of(Operation::maximum), {.picks_from = PicksFrom::all}),
      pointwise("min_elem", "min", "The lesser of x and y, or a NaN if either is one", 2, numbers,
                kernel_of(Operation::minimum),
                {.positive = Positive::like_result, .picks_from = PicksFrom::all}),
      pointwise("clamp_min", "clamp", "y where it is above x or a NaN, and x elsewhere", 2, numbers,
                clamp_min),
      pointwise("abs", "abs", "The magnitude of x", 1, numbers, kernel_of(Operation::absolute)),
      pointwise("neg", "neg", "-x", 1, numbers, kernel_of(Operation::negate)),
      pointwise("inv", "1/x", "1 / x", 1, floats, reciprocal, widened_and_positive),
      pointwise("sqrt", "sqrt", "The square root of x, or 0 where x is negative", 1, floats,
                square_root, {.positive = Positive::operands}),
      pointwise("rsqrt", "rsqrt", "1 / sqrt(x), rounded twice", 1, floats, reciprocal_square_root,
                widened_and_positive),
      pointwise("exp", "exp", "e to the power x", 1, floats, kernel_of(Function::exp), widened),
      pointwise("log", "log", "The natural logarithm. It stops the run unless x > 0", 1, floats,
                logarithm,
                {.may_stop = [](const Node&) { return true; },
                 .autocasts_to_float32 = true,
                 .positive = Positive::operands,
                 .is_logarithm = true}),
      pointwise("sin", "sin", "The sine of x", 1, floats, kernel_of(Function::sin)),
      pointwise("cos", "cos", "The cosine of x", 1, floats, kernel_of(Function::cos)),
      pointwise("tanh", "tanh", "The hyperbolic tangent of x", 1, floats,
                kernel_of(Function::tanh)),
      pointwise("erf", "erf", "The error function of x", 1, floats, kernel_of(Function::erf)),
  };
}

}  // namespace ulpscope::ops
