// The only operators whose purpose is to change the element type, or to act as if they did.

#include <algorithm>

#include "number/scalar.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rules.hpp"

namespace ulpscope::ops {
namespace {

void refuse_undefined_cast(const Check& check) {
  const ElementType& from = check.element();
  const ElementType& to = check.node.type.element;
  if (from != to && (to.is_bool() || (from.is_float() && to.is_integer()))) {
    fail(error(codes::unsupported_type, "an artifact has no cast from ", from, " to ", to)
             .in_field("dtype"));
  }
}

Tensor cast(const Call& call) {
  const Rounding rounding = *find_rounding(call.node.choice("rounding"));
  return call.arithmetic.cast(call.operand(), call.element(), rounding);
}

/// With `saturate`, what would leave a float format's range becomes its largest number.
Tensor convert(const Call& call) {
  return is_set(call.node, "saturate")
             ? call.arithmetic.saturating_cast(call.operand(), call.element())
             : call.arithmetic.cast(call.operand(), call.element());
}

Shape bitcast_shape(const Check& check) {
  const ElementType& from = check.element();
  const ElementType& to = check.node.type.element;
  if (from.is_described() || to.is_described()) {
    return declared_shape(check);
  }
  const auto [narrow, wide] = std::minmax({from.width(), to.width()});
  if (wide % narrow != 0) {
    fail(error(codes::type_mismatch, check.name, " cannot make ", from, " into ", to,
               ": neither width is a multiple of the other")
             .expecting(text("a width that divides ", wide), narrow));
  }
  const Shape& shape = check.shape();
  const Index parts = wide / narrow;
  if (from.width() >= to.width()) {
    return parts == 1 ? shape : shape + Shape{parts};
  }
  if (shape.rank() == 0 || shape.back() != parts) {
    fail(error(codes::shape_mismatch, check.name, " makes one ", to, " of ", parts, " ", from,
               " along the last axis, but got the shape ", shape)
             .in_field("parents")
             .expecting(text("a last extent of ", parts), shape));
  }
  return shape.before(shape.rank() - 1);
}

/// The low bits of a wide word come first.
Tensor bitcast(const Call& call) {
  const int from = call.operand().element_type().width();
  const int to = call.element().width();
  if (from == to) {
    return call.operand().reinterpreted(call.element());
  }
  TensorBuffer result{call.element(), call.shape()};
  ElementReader elements{call.operand()};
  const int wide = std::max(from, to);
  for (std::size_t written = 0; written < result.size();) {
    Word bits;
    for (int shift = 0; shift < wide; shift += from) {
      bits = bits | (elements.next_word() << shift);
    }
    for (int shift = 0; shift < wide; shift += to) {
      result.set(written++, (bits >> shift) & Word::ones(to));
    }
  }
  return std::move(result).finish();
}

Shape reduce_precision_shape(const Check& check) {
  require_positive(check, "exponent_bits");
  return check.shape();
}

/// Clears the lowest bits of a number's word, to nearest and ties to even. A carry goes on into
/// the exponent, as it should.
Word without_low_bits(const Format& format, const Word& word, int count) {
  const IntegerFormat magnitudes{.is_signed = false, .width = format.width()};
  const Word nudge = word.bit(count) ? Word{}.with_bit(count - 1) : Word::ones(count - 1);
  const Word sum = integer::add(magnitudes, scalar::absolute(format, word), nudge);
  const Word rounded = (sum >> count) << count;
  if (rounded > format.largest()) {
    return format.beyond(format.sign(word));
  }
  return format.sign(word) ? scalar::negate(format, rounded) : rounded;
}

Rounded with_less_precision(const Format& format, const Word& word, Index exponent_bits,
                            Index fraction_bits) {
  const bool negative = format.sign(word);
  if (!format.is_finite(word)) {
    // With no fraction there is no word for a NaN.
    return {fraction_bits == 0 ? format.beyond(negative) : word};
  }
  Word result = word;
  if (fraction_bits < format.fraction_bits) {
    result = without_low_bits(format, word, format.fraction_bits - static_cast<int>(fraction_bits));
  }
  Flags flags = format.is_finite(result) ? Flags::none : Flags::overflow;
  if (exponent_bits < format.exponent_bits && format.is_finite(result) && !format.is_zero(result)) {
    const int bias = (1 << (exponent_bits - 1)) - 1;
    if (format.leading_exponent(result) > bias) {
      result = format.beyond(negative);
      flags = Flags::overflow;
    } else if (format.leading_exponent(result) < 1 - bias) {
      result = format.zero(negative);
      flags = Flags::underflow;
    }
  }
  return {result, result == word ? Flags::none : flags | Flags::inexact};
}

Tensor reduce_precision(const Call& call) {
  const Format& format = call.element().format();
  const Index exponent_bits = call.node.integer("exponent_bits");
  const Index fraction_bits = call.node.integer("mantissa_bits");
  return call.arithmetic.map({call.operand()}, format, [&](auto words) {
    return with_less_precision(format, words[0], exponent_bits, fraction_bits);
  });
}

}  // namespace

Operators conversions() {
  const std::vector<std::string> directions(rounding_names.begin(), rounding_names.end());
  return {
      {.kind = "cast",
       .tag = "cast",
       .description = "Rounds each exact value once to the node's type",
       .parents = {1},
       .attributes = {{"rounding", AttributeType::choice, false, directions}},
       .domain = Domain::all,
       .shape_rule = common_shape,
       .type_rule = any_types,
       .run_rule = refuse_undefined_cast,
       .kernel = cast,
       .is_elementwise = true},
      {.kind = "ulpscope.convert",
       .tag = "cvt",
       .description =
           "Any conversion. Floats become integers toward zero, and bool is \"not zero\"",
       .parents = {1},
       .attributes = {{"saturate", AttributeType::boolean, true}},
       .domain = Domain::all,
       .shape_rule = common_shape,
       .type_rule = any_types,
       .kernel = convert,
       .is_elementwise = true},
      {.kind = "ulpscope.bitcast",
       .tag = "bits",
       .description = "The same bits as another type. Narrower words lie along a last axis",
       .parents = {1},
       .domain = Domain::all,
       .shape_rule = bitcast_shape,
       .type_rule = any_types,
       .kernel = bitcast,
       .is_elementwise = true,
       .keeps_types = true},
      {.kind = "ulpscope.reduce_precision",
       .tag = "prec",
       .description = "Rounds to fewer bits, with no subnormals, and keeps the type",
       .parents = {1},
       .attributes = {{"exponent_bits", AttributeType::natural},
                      {"mantissa_bits", AttributeType::natural}},
       .shape_rule = reduce_precision_shape,
       .kernel = reduce_precision,
       .is_elementwise = true},
  };
}

}  // namespace ulpscope::ops
