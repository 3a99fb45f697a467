// Arithmetic, logic and casts, element by element.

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

Rule unary(std::string_view op_type, std::string_view kind) {
  return {op_type, [kind](const Site& site) { return make(kind, {site.input()}); }};
}

Rule binary(std::string_view op_type, std::string_view kind) {
  return {op_type, [kind](const Site& site) {
            return elementwise(kind, {site.input(0), second_operand(site)});
          }};
}

/// From left to right.
Rule variadic(std::string_view op_type, std::string_view kind) {
  return {op_type, [kind](const Site& site) {
            const Values operands = site.inputs();
            Value result = operands[0];
            for (std::size_t i = 1; i < operands.size(); ++i) {
              result = elementwise(kind, {result, operands[i]});
            }
            return result;
          }};
}

Rule comparison(std::string_view op_type, std::string_view direction) {
  return {op_type, [direction](const Site& site) {
            return compare(site.input(0), direction, second_operand(site));
          }};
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
  const Value is_finite = make("ulpscope.is_finite", {x}, {}, ElementType::boolean());
  return select(is_finite, saturated, convert(x, type));
}

}  // namespace

Rules elementwise_rules() {
  return {
      unary("Abs", "abs"),
      unary("Cos", "cos"),
      unary("Erf", "erf"),
      unary("Exp", "exp"),
      unary("Log", "ulpscope.log"),
      unary("Neg", "neg"),
      unary("Not", "ulpscope.not"),
      unary("Reciprocal", "inv"),
      unary("Sin", "sin"),
      unary("Sqrt", "ulpscope.sqrt"),
      unary("Tanh", "tanh"),
      binary("Add", "add"),
      binary("And", "ulpscope.and"),
      binary("Div", "ulpscope.divide"),
      binary("Mul", "mul_elem"),
      binary("Sub", "sub"),
      variadic("Max", "max_elem"),
      variadic("Min", "min_elem"),
      variadic("Sum", "add"),
      comparison("Equal", "EQ"),
      comparison("Greater", "GT"),
      comparison("Less", "LT"),
      {"Cast", [](const Site& site) { return cast_to(site, element_type(site.integer("to"))); }},
      {"CastLike", [](const Site& site) { return cast_to(site, site.input(1).element()); }},
      {"Clip", clip},
      {"IsNaN", [](const Site& site) { return compare(site.input(), "NE", site.input()); }},
      {"Pow", power},
      {"Where",
       [](const Site& site) { return select(site.input(0), site.input(1), site.input(2)); }},
  };
}

}  // namespace ulpscope::onnx
