#pragma once

#include <string>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope::stablehlo {

/// A module with one function, @main. A program that was read from StableHLO reads back as the same
/// graph. What StableHLO cannot express is refused by name.
Outcome<std::string> write(const CheckedProgram& program);

}  // namespace ulpscope::stablehlo
