#pragma once

// Files of tensors with only what a model takes from them, for sharing.

#include <vector>

#include "tasks/prepare.hpp"

namespace ulpscope {

/// Each is a file, and no two have the same path.
struct TensorFiles {
  std::vector<GivenInput> inputs;
  /// Files that are not matched to the inputs, but may hold weights that the model lacks.
  std::vector<GivenInput> weights;
  std::vector<GivenInput> observed;
};

struct StrippedTensors {
  /// What is left of each file. One from which nothing is taken is not among them.
  TensorFiles files;
  /// Whether any input has a tensor.
  bool gives_inputs = false;
  /// Whether a tensor went unused while an input had none, which no limit lets pass.
  bool had_stray_tensor = false;
};

/// Inputs that cannot be read or matched are all left out, since the model takes nothing from them.
Outcome<StrippedTensors> strip_tensors(const Source& source, const TensorFiles& given);

}  // namespace ulpscope
