#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct Converted {
  std::string text;
  /// What the text cannot carry.
  Diagnostics warnings;
};

/// The planned program as an "artifact", "stablehlo" or "tokens", or the plan as a "block-list".
/// The model must be valid, but need not be runnable. It throws `ArgumentError` on any other
/// target.
/// With `outputs`, the program has only those.
Outcome<Converted> convert_model(const Source& source, const InputRequest& inputs, const Plan& plan,
                                 std::string_view target,
                                 const std::vector<std::string>& outputs = {});

}  // namespace ulpscope
