#pragma once

#include <cstdint>
#include <string>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope::stablehlo {

/// Accelerators round the float32 operands of a product, unless it asks for the highest precision.
enum class Products : std::uint8_t { as_declared, unrounded };

/// A module with one function, @main. A program that was read from StableHLO reads back as the same
/// graph. What StableHLO cannot express is refused by name.
Outcome<std::string> write(const CheckedProgram& program,
                           Products products = Products::as_declared);

}  // namespace ulpscope::stablehlo
