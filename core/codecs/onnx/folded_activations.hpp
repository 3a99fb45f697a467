#pragma once

// ONNX Runtime's quantiser deletes a ReLU or a ReLU6 whose work the range of a quantiser does. The
// graph then looks like one whose quantiser clips by mistake, and only other signs tell them apart.

#include <string_view>

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// Whether a model, or all of it but its graph, names that quantiser as its producer.
bool has_folding_producer(std::string_view model_fields);

/// Whether the node's range may stand for a deleted activation. `maker` is the operation that gives
/// its first operand.
bool may_hold_activation(const FileNode& node, std::string_view maker, bool has_folding_producer);

}  // namespace ulpscope::onnx
