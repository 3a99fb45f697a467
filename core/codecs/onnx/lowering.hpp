#pragma once

#include <optional>
#include <span>

#include "codecs/model.hpp"
#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// Origins are the inputs, the nodes, and each initializer just before its first use. Without
/// arguments, open extents count as 1, and a shape that depends on an input's values is an error
/// with the code `awaits_inputs`.
Model lower(const FileGraph& graph, std::optional<std::span<const Tensor>> arguments);

}  // namespace ulpscope::onnx
