#pragma once

// Rounding scaled values to elements that are no float format. All tensors here are float32, which
// holds every such element, and hands a NaN on where an integer would hide it.

#include <optional>

#include "ops/quantising/quantisation.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::ops {

Tensor float32_scalar(float value);

/// The least and the greatest element of a quantisation to integers.
std::pair<float, float> integer_range(const Quantisation& quantisation);

/// As ONNX's QuantizeLinear: rounds to a whole number, adds the zero point, and clips. The rounding
/// is that of the arithmetic's rule.
Tensor round_to_integers(Arithmetic& arithmetic, const Tensor& scaled,
                         const std::optional<Tensor>& zero_points,
                         const Quantisation& quantisation);

/// The nearest of NF4's levels, or the lower of two.
Tensor round_to_nf4(Arithmetic& arithmetic, const Tensor& scaled);

}  // namespace ulpscope::ops
