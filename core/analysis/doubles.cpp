#include "analysis/doubles.hpp"

#include "ops/formulas.hpp"
#include "precision/widening.hpp"

namespace ulpscope {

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
