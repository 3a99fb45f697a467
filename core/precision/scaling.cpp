#include "precision/scaling.hpp"

#include <bit>
#include <cmath>

#include "precision/widening.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {

Tensor times_power_of_two(const Tensor& tensor, int exponent) {
  constexpr int most = 1000;
  const ElementType& type = tensor.element_type();
  if (!type.is_float()) {
    throw ArgumentError{text("only floats can be scaled, and this tensor is ", type)};
  }
  if (exponent < -most || exponent > most) {
    throw ArgumentError{text("the exponent must be from -", most, " to ", most)};
  }
  // The factor need not fit the tensor's own format.
  const Format wide = wider(type.format(), formats::float64);
  const Word factor{std::bit_cast<std::uint64_t>(std::ldexp(1.0, exponent))};
  Arithmetic arithmetic;
  const Tensor product =
      arithmetic.multiply(arithmetic.cast(tensor, wide),
                          arithmetic.cast(Tensor::scalar(formats::float64, factor), wide));
  return arithmetic.cast(product, type);
}

}  // namespace ulpscope
