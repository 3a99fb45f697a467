#pragma once

// The inputs and attributes that ONNX defines for each supported operator. Whatever else a file
// says is refused, since ignoring it could change the result.

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// Raise it only after reading what ONNX's changelog says of every supported operator.
inline constexpr Index newest_opset = 29;

// Both call `fail`.
void check_opset(Index opset);
/// The node's operator has a rule.
void check_against_schema(const FileNode& node, Index opset);

}  // namespace ulpscope::onnx
