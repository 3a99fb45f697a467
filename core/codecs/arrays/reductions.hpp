#pragma once

// Reductions that take more than one node.

#include "codecs/arrays/value.hpp"

namespace ulpscope::arrays {

/// As int64. The axis is not empty, and stays with extent 1. A NaN counts as the greatest, as in
/// NumPy.
Value place_of_greatest(const Value& x, Index axis, bool takes_last);

Value running_sum(const Value& x, Index axis, bool is_exclusive);

}  // namespace ulpscope::arrays
