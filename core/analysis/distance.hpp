#pragma once

#include "tensor/tensor.hpp"

namespace ulpscope {

/// How far a tensor lies from a reference of the same shape.
struct Distance {
  /// Whether every element of the tensor is finite.
  bool is_finite = true;
  /// The L2 norm of the difference over that of the reference. Places where both hold NaN or the
  /// same infinity are left out, and any other NaN or infinity makes the error infinite.
  double relative_error = 0;
};

Distance measure_distance(const Tensor& tensor, const Tensor& reference);

}  // namespace ulpscope
