#pragma once

#include "analysis/cause.hpp"
#include "analysis/comparison.hpp"

namespace ulpscope {

/// The constants and weights that a plan turns into infinity or zero. These need no run.
Diagnostics stored_value_warnings(const Origins& origins, const Column& column);

/// The nodes that overflow in a run without being the cause of its error, or a consequence of it.
Diagnostics overflow_warnings(const Origins& origins, const Column& column, bool is_within_limit,
                              const std::optional<Cause>& cause);

}  // namespace ulpscope
