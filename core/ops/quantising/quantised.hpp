#pragma once

// An operand taken apart into elements and scales, and put together again.

#include <functional>
#include <optional>

#include "ops/quantising/grouping.hpp"
#include "ops/quantising/scales.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::ops {

struct Quantised {
  /// Where there are groups, every tensor here is laid out as this splits the operand.
  std::optional<Grouping> grouping;
  /// The values over their scales, before they are rounded.
  Tensor scaled;
  /// In their own format. Integers, with their zero point added, and NF4's levels are in float32.
  Tensor elements;
  /// They broadcast against the elements. A plain cast has none.
  std::optional<Scales> scales;
};

/// The values as their spread is taken.
Tensor in_scaling_format(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation);

/// `x` is not empty. `axes` are those that the product sums over, and groups lie along the last of
/// them. If `x` is a piece of a tensor, `whole` is the spread of all that share a scale with
/// other pieces: of the tensor, or of each channel.
Quantised to_elements(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                      const Indices& axes, const std::optional<Spread>& whole = std::nullopt);

/// As ONNX's DequantizeLinear: the element less the zero point, which is exact, times the scale.
/// The result has the operand's shape, and is in float32 or wider.
Tensor from_elements(Arithmetic& arithmetic, const Quantised& quantised);

}  // namespace ulpscope::ops
