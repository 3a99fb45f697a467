#pragma once

// The cause of a run that a guard has stopped: what changed, and whose rounding changed it.

#include <functional>

#include "analysis/cause.hpp"

namespace ulpscope {

/// The column is of this program, and a guard stops it on these arguments. The cause names only the
/// node that decides.
Cause describe_divergence(const Program& program, const Column& column,
                          std::span<const Tensor> arguments);

/// Adds the node whose rounding does it, by experiments on the nodes that the decision needs.
void trace_divergence(Cause& cause, const Program& program, const Column& column,
                      const Plan& reference, std::span<const Tensor> arguments,
                      const std::function<void(int)>& on_run);

}  // namespace ulpscope
