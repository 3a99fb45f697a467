#pragma once

// Errors in units of the last place.

#include <algorithm>
#include <cmath>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// A difference in units of the last place that the format has at the reference, which is finite.
inline double in_ulps(double difference, double reference, const Format& format) {
  const int least = format.min_exponent();
  const int exponent = reference == 0 ? least : std::max(std::ilogb(reference), least);
  return std::ldexp(difference, format.fraction_bits - exponent);
}

/// Of each element, signed and as float64. The last place of an integer is 1. It is 0 where both
/// hold NaN or the same infinity, and otherwise NaN for a NaN and infinite for an infinity on
/// either side. It throws `ArgumentError` unless the shapes are equal.
Tensor errors_in_ulps(const Tensor& tensor, const Tensor& reference);

}  // namespace ulpscope
