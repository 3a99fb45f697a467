#pragma once

// Whether a plan's `weights=` and `operands=` find anything to quantise.

#include <optional>
#include <span>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"
#include "precision/plan.hpp"

namespace ulpscope {

/// An error if one of the two reaches no product of any of these programs, or `weights=` passes
/// over a weight. A run then says nothing about that quantisation. Kept nodes count as reached.
std::optional<Diagnostic> find_idle_quantisation(std::span<const CheckedProgram> programs,
                                                 const Plan& plan);

}  // namespace ulpscope
