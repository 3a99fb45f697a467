#pragma once

// A node in a loop has a result in each iteration, and a finding about it says in which.

#include <string>
#include <vector>

#include "analysis/cause.hpp"

namespace ulpscope {

/// Those of the file's loops, the outermost first.
std::vector<Iteration> iterations_in(const Frame* frame);

/// "in iteration 3 of `inner`, in iteration 0 of `outer`"
std::string iteration_text(const std::vector<Iteration>& iterations, const Origins& origins);

/// If the node blamed lies in a loop, adds the iteration in which it first leaves its range, or
/// else the one in which it makes its greatest error.
void add_iteration(Inquiry& inquiry, Cause& cause);

}  // namespace ulpscope
