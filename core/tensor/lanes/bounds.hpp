#pragma once

#include <span>

#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

/// What is known of some values, as far as it tells which flags they can raise.
struct Bounds {
  /// Of the finite magnitudes.
  double largest = 0;
  /// At most the least magnitude. Zeros are left out, since they cannot underflow.
  double smallest = infinity<double>;
  bool has_infinity = false;
  bool has_nan = false;
};

/// `values` holds whole vectors.
template <class Real>
Bounds bounds_of(std::span<const Real> values);

}  // namespace ulpscope::lanes
