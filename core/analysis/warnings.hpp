#pragma once

#include "analysis/cause.hpp"
#include "analysis/comparison.hpp"

namespace ulpscope {

/// The constants and weights whose rounding moves the output, or could on other inputs. One note
/// counts the rest of what becomes zero. These need no run, but one that stayed within its limit
/// shows that the weights which vanish do not matter.
Diagnostics stored_value_warnings(const Program& program, const Column& column,
                                  bool is_within_limit = false);

/// A note on the rows of the table of devices that the column uses, and no hardware confirms.
Diagnostics device_warnings(const Column& column);

/// The nodes that overflow in a run without being the cause of its error, or a consequence of it.
Diagnostics overflow_warnings(const Origins& origins, const Column& column, bool is_within_limit,
                              const std::optional<Cause>& cause);

}  // namespace ulpscope
