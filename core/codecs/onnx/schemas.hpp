#pragma once

// The inputs and attributes that ONNX defines for each supported operator. Whatever else a file
// says is refused, since ignoring it could change the result.

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// Raise it only after reading what ONNX's changelog says of every supported operator.
inline constexpr Index newest_opset = 29;

inline constexpr std::size_t any_count = SIZE_MAX;

struct KnownAttribute {
  std::string_view name;
  Index first_opset = 1;
  Index last_opset = newest_opset;
};

struct Schema {
  std::size_t most_inputs = 0;
  /// The operator's rule honours each, refuses the values that it cannot honour, or knows that
  /// inference does not depend on it.
  std::vector<KnownAttribute> attributes;
};

// Both call `fail`.
void check_opset(Index opset);
/// The node's operator has a rule.
void check_against_schema(const FileNode& node, Index opset);

}  // namespace ulpscope::onnx
