#pragma once

#include "analysis/verdict/labels.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

/// The labels that were given, and for a causal language model the text that was. It calls `fail`
/// if given labels fit no output.
Labels right_answers(const Prepared& prepared, const Yardstick& yardstick);

}  // namespace ulpscope
