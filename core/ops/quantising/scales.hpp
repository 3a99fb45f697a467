#pragma once

// From the range of some values to the scale that they share. Scales are worked out to nearest,
// whatever the plan's rounding, and raise no flag.

#include <optional>

#include "ops/quantising/quantisation.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::ops {

/// Of each set of values that share a scale. Each tensor broadcasts against the values.
struct Spread {
  /// With a zero point, the greatest value or 0. Otherwise the largest magnitude.
  Tensor high;
  /// With a zero point, the least value or 0.
  std::optional<Tensor> low;
};

/// Along these axes, which stay with extent 1.
Spread spread_along(const Tensor& x, const Indices& axes, const Quantisation& quantisation);

/// Gives each `length` neighbours along an axis the spread of them all.
Spread shared_along(const Spread& spread, Index axis, Index length);

struct Scales {
  /// A value is its element, less the zero point, times this and then times `tensor_scale`.
  Tensor scales;
  std::optional<Tensor> zero_points;
  std::optional<Tensor> tensor_scale;
  /// Where a recipe multiplies its values by these, and does not divide them by the scales.
  std::optional<Tensor> factors;
};

/// For a dynamic scaling. They have the format of the spread. `whole` is the spread of the tensor,
/// which only nvfp4 reads.
Scales scales_for(const Spread& spread, const Spread& whole, const Quantisation& quantisation);

/// The same elements under the one fixed scale that suits values from `least` to `greatest`, and
/// that clips any others.
Quantisation calibrated(const Quantisation& quantisation, double least, double greatest);

}  // namespace ulpscope::ops
