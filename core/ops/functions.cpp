// Further functions of one or two elements. Each rounds once, and none refuses or clamps a value.

#include "number/scalar.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

Kernel round_to_integral(Rounding rounding) {
  return [rounding](const Call& call) {
    const Format& format = call.element().format();
    return call.arithmetic.map({call.operand()}, format, [&](auto words) {
      return scalar::round_to_integral(format, words[0], rounding);
    });
  };
}

Tensor sign(const Call& call) {
  const ElementType& type = call.element();
  return call.arithmetic.map({call.operand()}, type, [&](auto words) -> Rounded {
    const Word& x = words[0];
    if (type.is_float()) {
      const Format& format = type.format();
      return {format.is_nan(x) || format.is_zero(x) ? x : format.one(format.sign(x))};
    }
    if (type.integer_format().is_negative(x)) {
      return {Word::ones(type.width())};
    }
    return {x.is_zero() ? x : Word{1}};
  });
}

void is_finite_types(const Check& check) {
  if (!check.element().is_float()) {
    fail(error(codes::type_mismatch, check.name, " is not defined on ", check.element())
             .in_field("parents")
             .expecting("a float type", check.element()));
  }
  require_result_type(check, ElementType::boolean());
}

Tensor is_finite(const Call& call) {
  const Format& format = call.operand().element_type().format();
  return call.arithmetic.compare(call.arithmetic.apply(Operation::absolute, {call.operand()}),
                                 Comparison::less_equal, Tensor::scalar(format, format.largest()));
}

}  // namespace

Operators functions() {
  using enum Domain;
  using scalar::Function;
  const auto unary = [](std::string_view kind, std::string_view tag, std::string_view description,
                        Kernel kernel, Operator row = {}) {
    return pointwise(kind, tag, description, 1, floats, std::move(kernel), std::move(row));
  };
  const Operator widened{.autocasts_to_float32 = true};
  const Operator widened_and_positive{.autocasts_to_float32 = true, .positive = Positive::operands};
  const Operator logarithm{
      .autocasts_to_float32 = true, .positive = Positive::operands, .is_logarithm = true};
  return {
      pointwise("ulpscope.divide", "/", "x / y. Integers go toward zero, and x / 0 is all ones", 2,
                numbers, kernel_of(Operation::divide), {.positive = Positive::divisor}),
      pointwise("ulpscope.remainder", "rem", "What x / y toward zero leaves, with the sign of x", 2,
                numbers, kernel_of(Operation::remainder)),
      pointwise("ulpscope.atan2", "atan2", "The angle of the point (x, y), given y first", 2,
                floats, kernel_of(Operation::atan2)),
      pointwise("ulpscope.sign", "sign", "-1 or 1, or x itself if it is a zero or a NaN", 1,
                numbers, sign),
      unary("ulpscope.sqrt", "sqrt", "The square root of x", kernel_of(Operation::square_root),
            {.positive = Positive::operands}),
      unary("ulpscope.rsqrt", "rsqrt", "1 / sqrt(x), rounded once", kernel_of(Function::rsqrt),
            widened_and_positive),
      unary("ulpscope.cbrt", "cbrt", "The cube root of x", kernel_of(Function::cbrt)),
      unary("ulpscope.log", "log", "The natural logarithm of x", kernel_of(Function::log),
            logarithm),
      unary("ulpscope.log1p", "log1p", "log(1 + x), rounded once", kernel_of(Function::log1p),
            logarithm),
      unary("ulpscope.expm1", "expm1", "exp(x) - 1, rounded once", kernel_of(Function::expm1),
            widened),
      unary("ulpscope.logistic", "sigm", "1 / (1 + exp(-x)), rounded once",
            kernel_of(Function::logistic)),
      unary("ulpscope.tan", "tan", "The tangent of x", kernel_of(Function::tan), widened),
      unary("ulpscope.asin", "asin", "The angle whose sine is x", kernel_of(Function::asin),
            widened),
      unary("ulpscope.acos", "acos", "The angle whose cosine is x", kernel_of(Function::acos),
            widened),
      unary("ulpscope.sinh", "sinh", "The hyperbolic sine of x", kernel_of(Function::sinh),
            widened),
      unary("ulpscope.cosh", "cosh", "The hyperbolic cosine of x", kernel_of(Function::cosh),
            widened),
      unary("ulpscope.asinh", "asinh", "The inverse hyperbolic sine of x",
            kernel_of(Function::asinh)),
      unary("ulpscope.acosh", "acosh", "The inverse hyperbolic cosine of x",
            kernel_of(Function::acosh)),
      unary("ulpscope.atanh", "atanh", "The inverse hyperbolic tangent of x",
            kernel_of(Function::atanh)),
      unary("ulpscope.erfc", "erfc", "1 - erf(x), rounded once", kernel_of(Function::erfc)),
      unary("ulpscope.floor", "floor", "The whole number at or below x",
            kernel_of(Operation::floor)),
      unary("ulpscope.ceil", "ceil", "The whole number at or above x",
            round_to_integral(Rounding::toward_positive)),
      unary("ulpscope.round_even", "round", "The nearest whole number, ties to even",
            round_to_integral(Rounding::nearest_even)),
      unary("ulpscope.round_away", "round", "The nearest whole number, ties away from zero",
            round_to_integral(Rounding::nearest_away)),
      pointwise("ulpscope.is_finite", "fin", "Whether x is neither an infinity nor a NaN", 1, all,
                is_finite, {.type_rule = is_finite_types}),
  };
}

}  // namespace ulpscope::ops
