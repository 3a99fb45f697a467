// The only operators whose purpose is to change the element type, or to act as if they did.

#include <algorithm>

#include "number/scalar.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rows.hpp"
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

/// An artifact's cast names its direction. With `saturate`, what would leave a float format's range
/// becomes its largest number.
Tensor convert(const Call& call) {
  const Node& node = call.node;
  const Rounding rounding = node.attributes.has("rounding")
                                ? *find_rounding(node.choice("rounding"))
                                : Rounding::nearest_even;
  return is_set(node, "saturate") ? call.arithmetic.saturating_cast(call.operand(), call.element())
                                  : call.arithmetic.cast(call.operand(), call.element(), rounding);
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
             .expecting(text("a last dimension of ", parts), shape));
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

std::optional<int> reduced_precision(const Node& node) {
  return static_cast<int>(std::min<Index>(node.integer("mantissa_bits"), Word::max_width)) + 1;
}

}  // namespace

Operators conversions() {
  const std::vector<std::string> directions(rounding_names.begin(), rounding_names.end());
  return {
      pointwise("cast", "cast", "Rounds each exact value once to the node's type", 1, Domain::all,
                convert,
                {.attributes = {{"rounding", AttributeType::choice, false, directions}},
                 .type_rule = any_types,
                 .run_rule = refuse_undefined_cast,
                 .converts = true}),
      pointwise("ulpscope.convert", "cvt",
                "Any conversion. Floats become integers toward zero, and bool is \"not zero\"", 1,
                Domain::all, convert,
                {.attributes = {{"saturate", AttributeType::boolean, true}},
                 .type_rule = any_types,
                 .converts = true}),
      pointwise("ulpscope.bitcast", "bits",
                "The same bits as another type. Narrower elements lie along a last axis", 1,
                Domain::all, bitcast,
                {.shape_rule = bitcast_shape, .type_rule = any_types, .keeps_types = true}),
      pointwise("ulpscope.reduce_precision", "prec",
                "Rounds to fewer bits, with no subnormals, and keeps the type", 1, Domain::floats,
                reduce_precision,
                {.attributes = {{"exponent_bits", AttributeType::natural},
                                {"mantissa_bits", AttributeType::natural}},
                 .shape_rule = reduce_precision_shape,
                 .rounds_to = reduced_precision}),
  };
}

}  // namespace ulpscope::ops
