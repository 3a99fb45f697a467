// Roots, exponentials, logarithms, angles and activations.

#include "codecs/arrays/elementwise.hpp"
#include "codecs/arrays/reductions.hpp"
#include "codecs/formula/functions.hpp"

namespace ulpscope::formula {
namespace {

/// The quotient can miss a whole number, and scales are chosen by its floor or ceiling.
Value binary_logarithm(const Call& call) {
  const Value x = call.real();
  const Value two = x.number(2);
  const Value quotient = arrays::make("ulpscope.log", {x}) / arrays::make("ulpscope.log", {two});
  const Value whole = arrays::make("ulpscope.round_even", {quotient});
  // Large numbers are compared by their halves, since the nearest power may overflow.
  const Value one = x.number(1);
  const Value halvings = arrays::select(arrays::compare(x, "GT", two), one, x.number(0));
  const Value power = arrays::elementwise("pow", {two, whole - halvings});
  const Value is_power = arrays::compare(power, "EQ", x / (one + halvings));
  return arrays::select(is_power, whole, quotient);
}

/// Exact at powers of ten. Only a power near x is tried, since another might overflow.
Value decimal_logarithm(const Call& call) {
  const Value x = call.real();
  const Value ten = x.number(10);
  const Value zero = x.number(0);
  const Value quotient = arrays::make("ulpscope.log", {x}) / arrays::make("ulpscope.log", {ten});
  const Value finite = arrays::select(arrays::is_finite(quotient), quotient, zero);
  const Value whole = arrays::make("ulpscope.round_even", {finite});
  const Value is_near = arrays::compare(arrays::absolute(finite - whole), "LE",
                                        arrays::absolute(whole) * x.number(0x1p-7));
  const Value exponent = arrays::select(is_near, whole, zero);
  const Value is_power = arrays::compare(arrays::elementwise("pow", {ten, exponent}), "EQ", x);
  return arrays::select(is_power, exponent, quotient);
}

Value power_of_two(const Call& call) {
  const Value x = call.real();
  return arrays::elementwise("pow", {x.number(2), x});
}

Value arctangent(const Call& call) {
  const Value x = call.real();
  return arrays::elementwise("ulpscope.atan2", {x, x.number(1)});
}

Value hypotenuse(const Call& call) {
  const Value x = call.real(0);
  const Value y = call.real(1);
  const Shape shape = broadcast_shapes(x.shape(), y.shape()).value();
  const Value sides = stack({arrays::broadcast(x, shape), arrays::broadcast(y, shape)}, 0);
  return arrays::reshape(arrays::lp_norm(sides, {0}, 2), shape);
}

Value log_of_added_exponentials(const Call& call) {
  const Value x = call.real(0);
  const Value y = call.real(1);
  const Value greater = arrays::maximum(x, y);
  // Two like infinities have no difference.
  const Value shift = arrays::select(arrays::is_finite(greater), greater, x.number(0));
  const Value ratio = arrays::make("exp", {arrays::minimum(arrays::minimum(x, y), shift) - shift});
  return greater + arrays::make("ulpscope.log1p", {ratio});
}

}  // namespace

Functions elementary_functions() {
  return {
      on_floats("sqrt", 1, "The square root of x", "ulpscope.sqrt"),
      on_floats("rsqrt", 1, "1 / sqrt(x), rounded once", "ulpscope.rsqrt"),
      on_floats("cbrt", 1, "The cube root of x", "ulpscope.cbrt"),
      on_floats("exp", 1, "e to the power x", "exp"),
      pointwise("exp2", 1, "2 ** x, rounded once", power_of_two),
      on_floats("expm1", 1, "exp(x) - 1, rounded once", "ulpscope.expm1"),
      on_floats("log", 1, "The natural logarithm of x", "ulpscope.log"),
      on_floats("log1p", 1, "log(1 + x), rounded once", "ulpscope.log1p"),
      pointwise("log2", 1, "log(x) / log(2), but exact at powers of two", binary_logarithm),
      pointwise("log10", 1, "log(x) / log(10), but exact at powers of ten", decimal_logarithm),
      pointwise("logaddexp", 2, "log(exp(x) + exp(y)), with no overflow",
                log_of_added_exponentials),
      pointwise("hypot", 2, "sqrt(x * x + y * y), scaled so that no square overflows", hypotenuse),
      on_floats("sin", 1, "The sine of x", "sin"),
      on_floats("cos", 1, "The cosine of x", "cos"),
      on_floats("tan", 1, "The tangent of x", "ulpscope.tan"),
      on_floats("arcsin", 1, "The angle whose sine is x", "ulpscope.asin"),
      on_floats("arccos", 1, "The angle whose cosine is x", "ulpscope.acos"),
      pointwise("arctan", 1, "The angle whose tangent is x", arctangent),
      on_floats("arctan2", 2, "The angle whose tangent is x / y", "ulpscope.atan2"),
      on_floats("sinh", 1, "The hyperbolic sine of x", "ulpscope.sinh"),
      on_floats("cosh", 1, "The hyperbolic cosine of x", "ulpscope.cosh"),
      on_floats("tanh", 1, "The hyperbolic tangent of x", "tanh"),
      on_floats("arcsinh", 1, "The inverse hyperbolic sine of x", "ulpscope.asinh"),
      on_floats("arccosh", 1, "The inverse hyperbolic cosine of x", "ulpscope.acosh"),
      on_floats("arctanh", 1, "The inverse hyperbolic tangent of x", "ulpscope.atanh"),
      on_floats("erf", 1, "The error function of x", "erf"),
      on_floats("erfc", 1, "1 - erf(x), rounded once", "ulpscope.erfc"),
      on_floats("relu", 1, "The greater of x and 0", "relu"),
      on_floats("sigmoid", 1, "1 / (1 + exp(-x)), rounded once", "ulpscope.logistic"),
      on_floats("softplus", 1, "log(1 + exp(x))", "softplus"),
      on_floats("gelu", 1, "x times the normal distribution function of x", "gelu",
                {{"approximate", text("none")}}),
  };
}

}  // namespace ulpscope::formula
