#pragma once

// Which of the observed tensors is for which output: by name, or else by order.

#include <vector>

#include "tasks/matching.hpp"

namespace ulpscope {

/// One for each output. It calls `fail` on a file that cannot be read, on too few or too many
/// tensors, and where names and order disagree.
std::vector<Offer> match_outputs(const Model& model, const std::vector<GivenInput>& given);

}  // namespace ulpscope
