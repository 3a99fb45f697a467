#include "analysis/doubles.hpp"

#include "ops/formulas.hpp"
#include "precision/widening.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

Tensor with_ends_of(const Tensor& tensor, const Tensor& reference) {
  const ElementType& own = tensor.element_type();
  const ElementType& wide = reference.element_type();
  if (!own.is_float() || !wide.is_float() || own == wide) {
    return reference;
  }
  Arithmetic arithmetic;
  const auto is_end = [&](const Tensor& x, const Format& format, bool negative) {
    const Tensor end = Tensor::scalar(format, format.largest(negative));
    return arithmetic.compare(x, Comparison::equal, arithmetic.cast(end, x.element_type()));
  };
  Tensor matched = reference;
  for (const bool negative : {false, true}) {
    const Tensor is_own_end = is_end(tensor, own.format(), negative);
    if (!contains(without_repeats(is_own_end), true)) {
      continue;
    }
    // A reference has the ends of float32, unless the file is in float64.
    for (const Format& format : {formats::float32, formats::float64}) {
      if (wide.format().holds(format)) {
        const Tensor at_own_end = select(is_own_end, arithmetic.cast(tensor, wide), matched);
        matched = select(is_end(reference, format, negative), at_own_end, matched);
      }
    }
  }
  return matched;
}

bool fits_doubles(const ElementType& type) {
  return !type.is_float() || formats::float64.holds(type.format());
}

Tensor as_doubles(const Tensor& tensor) {
  const RoundingRule to_odd{.choice = RoundingRule::Choice::odd};
  Arithmetic arithmetic{
      ArithmeticSettings{fits_doubles(tensor.element_type()) ? RoundingRule{} : to_odd}};
  return ops::in_type(arithmetic, tensor, formats::float64);
}

Tensor difference(const Tensor& tensor, const Tensor& reference) {
  Format format = formats::float64;
  for (const ElementType& type : {tensor.element_type(), reference.element_type()}) {
    format = type.is_float() ? wider(format, type.format()) : format;
  }
  Arithmetic arithmetic;
  const Tensor minuend = ops::in_type(arithmetic, tensor, format);
  return arithmetic.subtract(minuend, ops::in_type(arithmetic, reference, format));
}

}  // namespace ulpscope
