// Making tensors, reading them, and converting them. Lists of words or decimals cross as one text
// with a line to an element, which is far quicker than an array.

#include <emscripten/bind.h>

#include "analysis/distance.hpp"
#include "analysis/ulps.hpp"
#include "codecs/element_text.hpp"
#include "precision/scaling.hpp"
#include "support/argument_error.hpp"
#include "tensor/arithmetic.hpp"
#include "values.hpp"

namespace ulpscope::bindings {
namespace {

val type_name(const val& dtype) { return to_js(to_text(element_type_from_js(dtype))); }

val from_words(const val& dtype, const val& shape, const std::string& lines) {
  return to_js(tensor_from_lines(tensor_type_from_js(dtype, shape), lines, parse_word));
}

val from_decimals(const val& dtype, const val& shape, const std::string& lines) {
  return to_js(tensor_from_lines(tensor_type_from_js(dtype, shape), lines, parse_number));
}

val words(const val& tensor) {
  return to_js(lines_of(tensor_from_js(tensor), [](const ElementType& type, const Word& word) {
    return word.hexadecimal(type.width());
  }));
}

val decimals(const val& tensor, bool exact) {
  return to_js(lines_of(tensor_from_js(tensor), [&](const ElementType& type, const Word& word) {
    return to_decimal(type, word, exact);
  }));
}

val cast(const val& tensor, const val& dtype, const std::string& direction) {
  const auto rounding = find_rounding(direction);
  if (!rounding) {
    throw ArgumentError{text("the rounding is ",
                             listed({rounding_names.begin(), rounding_names.end()}, "or"), ", not ",
                             in_quotes(direction))};
  }
  Arithmetic arithmetic;
  const Tensor result =
      arithmetic.cast(tensor_from_js(tensor), element_type_from_js(dtype), *rounding);
  return object({{"tensor", result}, {"flags", arithmetic.flags()}});
}

val format_range(const val& dtype) {
  const ElementType type = element_type_from_js(dtype);
  if (!type.is_float()) {
    throw ArgumentError{text("a range is that of a float format, and not of ", to_text(type))};
  }
  const Format& format = type.format();
  return object({{"largest", Tensor::scalar(type, format.largest())},
                 {"smallestNormal", Tensor::scalar(type, Word{}.with_bit(format.fraction_bits))},
                 {"smallestSubnormal", Tensor::scalar(type, Word{1})}});
}

val distance(const val& tensor, const val& reference) {
  const Distance measured = measure_distance(tensor_from_js(tensor), tensor_from_js(reference));
  return object({{"finite", measured.is_finite()}, {"relativeError", measured.relative_error()}});
}

val ulps(const val& tensor, const val& reference) {
  return to_js(errors_in_ulps(tensor_from_js(tensor), tensor_from_js(reference)));
}

val scale(const val& tensor, int exponent) {
  return to_js(times_power_of_two(tensor_from_js(tensor), exponent));
}

}  // namespace

EMSCRIPTEN_BINDINGS(tensors) {
  emscripten::function("typeName", exposed<type_name>);
  emscripten::function("fromWords", exposed<from_words>);
  emscripten::function("fromDecimals", exposed<from_decimals>);
  emscripten::function("words", exposed<words>);
  emscripten::function("decimals", exposed<decimals>);
  emscripten::function("cast", exposed<cast>);
  emscripten::function("formatRange", exposed<format_range>);
  emscripten::function("distance", exposed<distance>);
  emscripten::function("ulps", exposed<ulps>);
  emscripten::function("timesPowerOfTwo", exposed<scale>);
}

}  // namespace ulpscope::bindings
