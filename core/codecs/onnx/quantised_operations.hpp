#pragma once

#include <string_view>

#include "support/lists.hpp"

namespace ulpscope {

/// Whether an operation of a file makes, reads or computes with linearly quantised tensors, whose
/// scales and zero points are among its operands.
inline bool is_quantised_operation(std::string_view kind) {
  const std::string_view name = kind.substr(kind.rfind('.') + 1);
  return name.starts_with("QLinear") || name.starts_with("DynamicQuantize") ||
         is_one_of(name, {"ConvInteger", "DequantizeLinear", "GatherBlockQuantized",
                          "MatMulInteger", "MatMulIntegerToFloat", "QAttention",
                          "QEmbedLayerNormalization", "QGemm", "QuantizeLinear"});
}

}  // namespace ulpscope
