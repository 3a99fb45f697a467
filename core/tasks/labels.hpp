#pragma once

// The right classes, as the user gave them.

#include "tasks/matching.hpp"

namespace ulpscope {

/// See `Prepared::labels`. It calls `fail` on what can be no labels of any model.
Tensor read_labels(const Offer& offer);

}  // namespace ulpscope
