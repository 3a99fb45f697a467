#pragma once

#include <cstddef>

#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope::fuzz {

/// Does one of the things that a user can ask of a model under a plan, picked by `choice`. A model
/// that would only be slow to run is left at being checked.
void exercise(const Source& source, const InputRequest& inputs, const Plan& plan,
              std::size_t choice);

/// Ends the process, so that libFuzzer keeps the input.
void require(bool holds, std::string_view what);

}  // namespace ulpscope::fuzz
