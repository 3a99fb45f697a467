#pragma once

#include <string>
#include <string_view>

#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

/// The planned program as text: an "artifact", "stablehlo" or "tokens". The model must be valid,
/// but need not be runnable. It throws `ArgumentError` on any other target.
Outcome<std::string> convert_model(const Source& source, const InputRequest& inputs,
                                   const Plan& plan, std::string_view target);

}  // namespace ulpscope
