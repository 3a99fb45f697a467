#pragma once

#include <string>

#include "analysis/cause.hpp"

namespace ulpscope {

/// One sentence on the fault with its numbers, and one on where the damage shows. `effect` is the
/// output's error from the node blamed alone.
std::string cause_message(const Inquiry& inquiry, const Cause& cause, double effect);

}  // namespace ulpscope
