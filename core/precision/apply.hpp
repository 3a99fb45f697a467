#pragma once

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"
#include "precision/plan.hpp"

namespace ulpscope {

/// Rewrites the program with the plan's types and explicit casts. Its inputs keep their declared
/// types, and its outputs have the planned ones.
Outcome<CheckedProgram> apply_plan(const CheckedProgram& program, const Plan& plan);

}  // namespace ulpscope
