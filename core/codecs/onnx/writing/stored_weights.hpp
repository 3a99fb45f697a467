#pragma once

// A weight as DequantizeLinear reads it: codes, scales and zero points.

#include <functional>
#include <optional>

#include "codecs/onnx/writing/document.hpp"
#include "ops/quantising/quantisation.hpp"

namespace ulpscope::onnx {

/// A float32 tensor that is computed when it is wanted. It may then be deferred.
struct LazyWeight {
  Shape shape;
  std::function<Tensor()> make;
};

/// The narrowest of ONNX's types that holds these elements.
ElementType code_type(const ElementType& element);

struct StoredWeight {
  TensorStream codes;
  /// A plain cast has none.
  std::optional<TensorStream> scales;
  std::optional<TensorStream> zero_points;
  /// The attributes of DequantizeLinear. One scale for all has no axis.
  std::optional<Index> axis;
  Index block_size = 0;
};

/// `axes` are those that the product sums over. A deferred weight is quantised piece by piece.
StoredWeight stored_weight(const LazyWeight& weight, const Quantisation& quantisation,
                           const Indices& axes);

}  // namespace ulpscope::onnx
