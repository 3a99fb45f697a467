// Arithmetic, logic and casts, element by element.

#include "codecs/arrays/elementwise.hpp"

#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/powers_of_two.hpp"

namespace ulpscope::onnx {
namespace {

/// Before opset 7, an attribute said where the second operand's axes begin.
Value second_operand(const Site& site) {
  const Value y = site.input(1);
  if (site.opset() >= 7 || !site.has("axis")) {
    return y;
  }
  const Index rank = site.input(0).rank();
  const Index after = std::max<Index>(rank - site.axis(site.integer("axis"), rank) - y.rank(), 0);
  return reshape(y, y.shape() + Shape{Indices(static_cast<std::size_t>(after), 1)});
}

Schema binary_schema() { return {2, {{"axis", 1, 6}, {"broadcast", 1, 6}}}; }

Rule unary(std::string_view op_type, std::string_view kind) {
  return {op_type, [kind](const Site& site) { return make(kind, {site.input()}); }, {1}};
}

Rule binary(std::string_view op_type, std::string_view kind) {
  return {
      op_type,
      [kind](const Site& site) { return elementwise(kind, {site.input(0), second_operand(site)}); },
      binary_schema()};
}

/// From left to right.
Value combined_inputs(const Site& site, std::string_view kind) {
  const Values operands = site.inputs();
  Value result = operands[0];
  for (std::size_t i = 1; i < operands.size(); ++i) {
    result = elementwise(kind, {result, operands[i]});
  }
  return result;
}

Rule variadic(std::string_view op_type, std::string_view kind) {
  return {op_type, [kind](const Site& site) { return combined_inputs(site, kind); }, {any_count}};
}

Rule comparison(std::string_view op_type, std::string_view direction) {
  return {op_type,
          [direction](const Site& site) {
            return compare(site.input(0), direction, second_operand(site));
          },
          binary_schema()};
}

Results mean_of_inputs(const Site& site) {
  const Value total = combined_inputs(site, "add");
  return total / total.number(static_cast<double>(site.inputs().size()));
}

Results arctangent(const Site& site) {
  return elementwise("ulpscope.atan2", {site.input(), site.input().number(1)});
}

Results mod(const Site& site) {
  return site.flag("fmod") ? elementwise("ulpscope.remainder", {site.input(0), site.input(1)})
                           : modulo(site.input(0), site.input(1));
}

/// It names no infinity, which a plan's format may lack.
Results is_infinite(const Site& site) {
  const Value x = site.input();
  const auto on_side = [&](std::string_view attribute, std::string_view direction) {
    const double is_asked = site.flag(attribute, true) ? 1 : 0;
    const Value is_on_side = compare(x, direction, x.number(0));
    return both(is_on_side, is_on_side.number(is_asked));
  };
  const Value is_above = on_side("detect_positive", "GT");
  const Value is_wanted = either(is_above, on_side("detect_negative", "LT"));
  return both(is_wanted, make("ulpscope.not", {is_finite(x)}));
}

Results bit_shift(const Site& site) {
  const Value x = site.input();
  if (!site.has("direction")) {
    site.refuse(codes::missing_field, "lacks its attribute direction");
  }
  if (site.choice("direction", {"LEFT", "RIGHT"}) == "LEFT") {
    return elementwise("ulpscope.shift_left", {x, site.input(1)});
  }
  const bool is_signed = x.element().is_integer() && x.element().integer_format().is_signed;
  return elementwise(is_signed ? "ulpscope.shift_right_arithmetic" : "ulpscope.shift_right_logical",
                     {x, site.input(1)});
}

Results bit_cast(const Site& site) {
  // ONNX stores a bool as a byte.
  const auto stored = [](const ElementType& type) {
    return type.is_bool() ? ElementType{IntegerFormat{false, 8}} : type;
  };
  const ElementType from = site.input().element();
  const ElementType to = element_type(site.integer("to"));
  if (stored(from).width() != stored(to).width()) {
    site.refuse(codes::type_mismatch, "needs types of one width, but got ", from, " and ", to);
  }
  return convert(make("ulpscope.bitcast", {convert(site.input(), stored(from))}, {}, stored(to)),
                 to);
}

/// The exponent may have a type of its own, and must not lose digits to the base's.
Results power(const Site& site) {
  const Value base = site.input(0);
  const Value exponent = second_operand(site);
  ElementType common = base.element();
  if (exponent.element().is_float() && exponent.element() != common) {
    const bool is_wide =
        !common.is_float() || std::max(common.width(), exponent.element().width()) > 32;
    common = is_wide ? formats::float64 : formats::float32;
  }
  return convert(elementwise("pow", {convert(base, common), convert(exponent, common)}),
                 base.element());
}

/// A bound that is left out is the end of the type's finite range, so an infinity is clipped too.
std::optional<Value> usual_bound(const Site& site, bool is_low) {
  const Value x = site.input();
  if (!x.element().is_float()) {
    return std::nullopt;
  }
  // The early attributes, and so their defaults, are float32.
  const bool is_narrowed = site.opset() < 11 && x.element() == formats::float64;
  const Format format = is_narrowed ? formats::float32 : x.element().format();
  const Tensor bound = Tensor::scalar(format, format.largest(is_low));
  return convert(constant_of(site.builder(), bound), x.element());
}

Results clip(const Site& site) {
  const auto bound = [&](std::string_view attribute, std::size_t place) -> std::optional<Value> {
    if (site.has(attribute)) {
      return site.input().number(site.real(attribute));
    }
    return site.optional_input(place) ? site.scalar_input(place) : usual_bound(site, place == 1);
  };
  Value result = site.input();
  if (const auto low = bound("min", 1)) {
    result = maximum(result, *low);
  }
  if (const auto high = bound("max", 2)) {
    result = minimum(result, *high);
  }
  return result;
}

Value cast_to(const Site& site, const ElementType& type) {
  if (type == float8e8m0) {
    return cast_to_power_of_two(site);
  }
  const Value x = site.input();
  const bool is_float8 = type.is_float() && type.width() == 8;
  if (!is_float8 || !site.flag("saturate", true)) {
    return convert(x, type);
  }
  const Value saturated = convert_saturating(x, type);
  if (site.opset() >= 24 || type.format().has_negative_zero() || !x.element().is_float()) {
    return saturated;
  }
  // Until opset 24, an infinity became NaN in the formats with no negative zero.
  return select(is_finite(x), saturated, convert(x, type));
}

}  // namespace

Rules elementwise_rules() {
  return {
      unary("Abs", "abs"),
      unary("Acos", "ulpscope.acos"),
      unary("Acosh", "ulpscope.acosh"),
      unary("Asin", "ulpscope.asin"),
      unary("Asinh", "ulpscope.asinh"),
      unary("Atanh", "ulpscope.atanh"),
      unary("BitwiseNot", "ulpscope.not"),
      unary("Ceil", "ulpscope.ceil"),
      unary("Cos", "cos"),
      unary("Cosh", "ulpscope.cosh"),
      unary("Erf", "erf"),
      unary("Exp", "exp"),
      unary("Expm1", "ulpscope.expm1"),
      unary("Floor", "ulpscope.floor"),
      unary("Log", "ulpscope.log"),
      unary("Log1p", "ulpscope.log1p"),
      unary("Neg", "neg"),
      unary("Not", "ulpscope.not"),
      unary("Reciprocal", "inv"),
      unary("Round", "ulpscope.round_even"),
      unary("Sign", "ulpscope.sign"),
      unary("Sin", "sin"),
      unary("Sinh", "ulpscope.sinh"),
      unary("Sqrt", "ulpscope.sqrt"),
      unary("Tan", "ulpscope.tan"),
      unary("Tanh", "tanh"),
      binary("Add", "add"),
      binary("And", "ulpscope.and"),
      binary("BitwiseAnd", "ulpscope.and"),
      binary("BitwiseOr", "ulpscope.or"),
      binary("BitwiseXor", "ulpscope.xor"),
      binary("Div", "ulpscope.divide"),
      binary("Mul", "mul_elem"),
      binary("Or", "ulpscope.or"),
      binary("Sub", "sub"),
      binary("Xor", "ulpscope.xor"),
      variadic("Max", "max_elem"),
      variadic("Min", "min_elem"),
      variadic("Sum", "add"),
      comparison("Equal", "EQ"),
      comparison("Greater", "GT"),
      comparison("GreaterOrEqual", "GE"),
      comparison("Less", "LT"),
      comparison("LessOrEqual", "LE"),
      {"Atan", arctangent, {1}},
      {"BitCast", bit_cast, {1, {{"to"}}}},
      {"BitShift", bit_shift, {2, {{"direction"}}}},
      {"Cast",
       [](const Site& site) { return cast_to(site, element_type(site.integer("to"))); },
       {1, {{"round_mode", 24}, {"saturate", 19}, {"to"}}}},
      {"CastLike",
       [](const Site& site) { return cast_to(site, site.input(1).element()); },
       {2, {{"round_mode", 24}, {"saturate", 19}}}},
      {"Clip", clip, {3, {{"max", 1, 10}, {"min", 1, 10}}}},
      {"IsInf", is_infinite, {1, {{"detect_negative"}, {"detect_positive"}}}},
      {"IsNaN", [](const Site& site) { return compare(site.input(), "NE", site.input()); }, {1}},
      {"Mean", mean_of_inputs, {any_count}},
      {"Mod", mod, {2, {{"fmod"}}}},
      {"Pow", power, binary_schema()},
      {"Where",
       [](const Site& site) { return select(site.input(0), site.input(1), site.input(2)); },
       {3}},
  };
}

}  // namespace ulpscope::onnx
