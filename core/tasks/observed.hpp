#pragma once

// Outputs from the user's own device.

#include <optional>
#include <vector>

#include "tasks/prepare.hpp"

namespace ulpscope {

/// What was given, or else the outputs that the file stores for its own arguments, if the run is on
/// those. They are matched to the reference's outputs by name, or else by order.
Outcome<std::optional<std::vector<Tensor>>> read_observed(const Model& model,
                                                          const InputReport& inputs,
                                                          const std::vector<GivenInput>& given,
                                                          const std::vector<Tensor>& reference);

}  // namespace ulpscope
