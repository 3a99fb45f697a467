#pragma once

// A quantised operand as standard QuantizeLinear and DequantizeLinear nodes. Each function gives
// the name of the float32 value that the product then reads.

#include <string>

#include "codecs/onnx/writing/drafter.hpp"
#include "codecs/onnx/writing/stored_weights.hpp"

namespace ulpscope::onnx {

/// `key` tells this weight, so quantised, from any other: it is stored once for all its readers.
std::string add_quantised_weight(Drafter& drafter, const std::string& stem, const std::string& key,
                                 const StoredWeight& weight);

/// Why no nodes can quantise an activation so, in words that follow the setting.
std::optional<std::string> obstacle_to_activation(const Quantisation& quantisation);

/// The axis that a product sums over.
struct SummedAxis {
  Index axis;
  /// It is absent where it may change with the inputs.
  std::optional<Index> extent;
};

/// `x` is float32. A scale that follows the values is computed in the graph.
std::string add_quantised_activation(Drafter& drafter, const std::string& x,
                                     const Quantisation& quantisation, const SummedAxis& summed);

}  // namespace ulpscope::onnx
