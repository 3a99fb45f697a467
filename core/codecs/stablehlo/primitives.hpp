#pragma once

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope::stablehlo {

/// The same computation, in nodes that are each one valid operation of StableHLO. A node that is
/// one already stays as it is. Each thing that StableHLO cannot express is refused, once.
Outcome<CheckedProgram> in_primitives(const Program& program);

}  // namespace ulpscope::stablehlo
