#pragma once

#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

using GateActivation = std::function<Value(const Value&)>;

/// Those of a recurrent node, one direction after another. `usual` names those of one direction.
std::vector<GateActivation> gate_activations(const Site& site, Index directions,
                                             const std::vector<std::string>& usual);

}  // namespace ulpscope::onnx
