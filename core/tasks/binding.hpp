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
  /// See `padding_name`.
  std::optional<Tensor> padding;
  /// How many sets of sizes `propose_sizes` has for the extents that were left open.
  std::size_t proposal_count = 1;
  /// Inputs with no value are marked as `random`.
  InputReport report;
};

/// The model is valid. `proposal` is below the `proposal_count` that 0 gives.
Outcome<Binding> bind_inputs(const Source& source, const InputRequest& request, LabelUse labels,
                             std::size_t proposal);

}  // namespace ulpscope
