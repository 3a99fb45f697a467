#pragma once

// From what the user gave to a type for every input, and samples for those that were given.

#include <optional>
#include <vector>

#include "tasks/prepare.hpp"

namespace ulpscope {

inline constexpr Index max_samples = 100'000;

struct Binding {
  /// For each input: none, one tensor for all the samples, or one for each.
  std::vector<std::vector<Tensor>> values;
  std::optional<Tensor> labels;
  /// Inputs with no value are marked as `random`.
  InputReport report;
};

/// The model is valid.
Outcome<Binding> bind_inputs(const Source& source, const InputRequest& request, LabelUse labels);

}  // namespace ulpscope
