// Operators, casts, and the exact functions of each element.

#include "codecs/arrays/elementwise.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/python_types.hpp"
#include "ops/quantise.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

/// Says in the formula's own words what `arrays::elementwise` would refuse.
void check_broadcast(const Call& call) {
  Shape common;
  for (const Value& operand : call.operands) {
    const auto wider = broadcast_shapes(common, operand.shape());
    if (!wider) {
      fail(error(codes::shape_mismatch, in_quotes(call.expression.word), " cannot broadcast ",
                 common, " against ", operand.shape())
               .expecting(common, operand.shape()));
    }
    common = *wider;
  }
}

Function comparison(std::string_view name, std::string_view description,
                    std::string_view direction) {
  return pointwise(name, 2, description, [direction](const Call& call) {
    const Values both = of_one_type(call.operands);
    return arrays::compare(both[0], direction, both[1]);
  });
}

Function logic(std::string_view name, int count, std::string_view description,
               std::string_view kind) {
  return pointwise(name, count, description, [kind](const Call& call) {
    if (!std::ranges::all_of(call.operands, [](const Value& x) { return x.element().is_bool(); })) {
      fail(error(codes::type_mismatch, in_quotes(call.expression.word), " takes comparisons")
               .with_fix("put each comparison in brackets, as in (x > 0) & (x < 1)"));
    }
    return arrays::elementwise(kind, call.operands);
  });
}

Value add(const Call& call) {
  refuse_two_masks(call);
  const Value x = call.real(0);
  return x + call.real(1);
}

/// Python's, which has the sign of the divisor.
Value modulo(const Call& call) {
  const Value y = call.real(1);
  const Value rest = arrays::elementwise("ulpscope.remainder", {call.real(0), y});
  const Value zero = y.number(0);
  const Value signs_differ =
      arrays::compare(arrays::compare(rest, "LT", zero), "NE", arrays::compare(y, "LT", zero));
  const Value signed_zero = arrays::make("ulpscope.sign", {y}) * zero;
  return arrays::select(arrays::compare(rest, "EQ", zero), signed_zero,
                        rest + arrays::select(signs_differ, y, zero));
}

Value where(const Call& call) {
  check_broadcast(call);
  const Value condition = arrays::convert(call.operands[0], ElementType::boolean());
  const Values choices = of_one_type({call.operands[1], call.operands[2]});
  return arrays::select(condition, choices[0], choices[1]);
}

Value clip(const Call& call) {
  check_broadcast(call);
  const Value raised = arrays::maximum(call.real(0), call.real(1));
  return arrays::minimum(raised, call.real(2));
}

Value is_nan(const Call& call) { return arrays::compare(call.operands[0], "NE", call.operands[0]); }

Value is_finite(const Call& call) {
  return arrays::make("ulpscope.is_finite", {call.real()}, {}, ElementType::boolean());
}

/// It names no infinity, which a plan's format may lack.
Value is_infinite(const Call& call) {
  const Value x = call.real();
  return arrays::make("ulpscope.not",
                      {arrays::either(arrays::is_finite(x), arrays::compare(x, "NE", x))});
}

Value square(const Call& call) {
  const Value x = call.real();
  return x * x;
}

Value reciprocal(const Call& call) {
  if (call.variables.is_python() && is_integer(call.expression.operands[0], call.variables)) {
    fail(error(codes::type_mismatch, "NumPy's reciprocal of an integer drops the fraction")
             .with_fix("write 1 / x"));
  }
  const Value x = call.real();
  return x.number(1) / x;
}

Value toward_zero(const Call& call) {
  const Value x = call.real();
  return arrays::select(arrays::compare(x, "LT", x.number(0)), arrays::make("ulpscope.ceil", {x}),
                        arrays::round_down(x));
}

Value as_type(const Call& call) {
  const Expression& name = *call.find("format");
  const auto format = name.kind == Expression::Kind::name ? format_named(name) : std::nullopt;
  if (!format) {
    refuse(name, error(codes::invalid_type, in_quotes(name.source), " is not a float format"));
  }
  return cast(call.real(), *format, call.flag("saturate"));
}

}  // namespace

Function pointwise(std::string_view name, int count, std::string_view description,
                   std::function<Value(const Call&)> lower) {
  return {name, count == 1 ? "x" : "x, y", description, count,
          [lower = std::move(lower)](const Call& call) {
            check_broadcast(call);
            return lower(call);
          }};
}

Function on_floats(std::string_view name, int count, std::string_view description,
                   std::string_view kind, const Attributes& attributes) {
  return pointwise(name, count, description, [kind, attributes](const Call& call) {
    return arrays::elementwise(kind, mapped(call.operands, as_float), attributes);
  });
}

/// A conversion would be retyped by a plan. This node holds its format as an attribute instead.
Value cast(const Value& x, const Format& format, bool saturates) {
  return arrays::make(ops::quantise_kind, {x},
                      ops::quantise_attributes({.element = format, .saturates = saturates}, {}));
}

const Function& function_of_operator(std::string_view symbol, std::size_t operand_count) {
  if (operand_count == 1) {
    static const std::map<std::string_view, std::string_view> unary{
        {"-", "negative"}, {"+", "array"}, {"~", "logical_not"}};
    return *find_function(unary.at(symbol));
  }
  return *find_function(
      std::ranges::find(binary_operators, symbol, &BinaryOperator::symbol)->function);
}

Functions elementwise_functions() {
  return {
      pointwise("add", 2, "x + y", add),
      on_floats("subtract", 2, "x - y", "sub"),
      on_floats("multiply", 2, "x * y", "mul_elem"),
      on_floats("divide", 2, "x / y", "ulpscope.divide"),
      on_floats("floor_divide", 2, "x // y", "div", {{"rounding_mode", text("floor")}}),
      pointwise("mod", 2, "x % y, with the sign of y", modulo),
      on_floats("power", 2, "x ** y, rounded once", "pow"),
      on_floats("fmod", 2, "What x / y toward zero leaves, with the sign of x",
                "ulpscope.remainder"),
      pointwise("square", 1, "x * x", square),
      pointwise("reciprocal", 1, "1 / x", reciprocal),
      on_floats("negative", 1, "-x", "neg"),
      on_floats("maximum", 2, "The greater of x and y, or a NaN if either is one", "max_elem"),
      on_floats("minimum", 2, "The lesser of x and y, or a NaN if either is one", "min_elem"),
      on_floats("abs", 1, "The magnitude of x", "abs"),
      on_floats("sign", 1, "-1 or 1, or x itself if it is a zero or a NaN", "ulpscope.sign"),
      on_floats("floor", 1, "The whole number at or below x", "ulpscope.floor"),
      on_floats("ceil", 1, "The whole number at or above x", "ulpscope.ceil"),
      pointwise("trunc", 1, "x without its fraction", toward_zero),
      on_floats("round", 1, "The nearest whole number, ties to even", "ulpscope.round_even"),
      comparison("equal", "x == y", "EQ"),
      comparison("not_equal", "x != y", "NE"),
      comparison("less", "x < y", "LT"),
      comparison("less_equal", "x <= y", "LE"),
      comparison("greater", "x > y", "GT"),
      comparison("greater_equal", "x >= y", "GE"),
      logic("logical_and", 2, "x & y", "ulpscope.and"),
      logic("logical_or", 2, "x | y", "ulpscope.or"),
      logic("logical_xor", 2, "Whether just one of x and y holds", "ulpscope.xor"),
      logic("logical_not", 1, "~x", "ulpscope.not"),
      pointwise("isnan", 1, "Whether x is a NaN", is_nan),
      pointwise("isinf", 1, "Whether x is an infinity", is_infinite),
      pointwise("isfinite", 1, "Whether x is neither an infinity nor a NaN", is_finite),
      {"where", "condition, x, y", "x where the condition is not zero, and y elsewhere", 3, where},
      {"clip", "x, min, max", "x, kept between two bounds", 3, clip},
      {"astype", "x, format, saturate=False", "Rounds to a format under every plan", 1, as_type},
  };
}

}  // namespace ulpscope::formula
