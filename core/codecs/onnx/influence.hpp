#pragma once

// Which of a file's stored tensors have a say in what the model gives.

#include <set>

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

/// These point into the model.
struct Influence {
  std::set<const FileFunction*> called;
  /// The initializers that some node or output names.
  std::set<const StoredTensor*> read;
  // On the values of these an output or a shape may depend.
  std::set<const StoredTensor*> initializers;
  std::set<const FileAttribute*> attributes;
};

/// It calls `fail` past a limit.
Influence influence_in(const FileModel& model);

}  // namespace ulpscope::onnx
