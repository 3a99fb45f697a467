#pragma once

// The `algorithm` of a `dot_general`, as MLIR spells it.

#include <string>

#include "codecs/stablehlo/scanner.hpp"
#include "ops/dot_algorithm.hpp"

namespace ulpscope::stablehlo {

/// It calls `fail` on one that ulpscope cannot follow.
ops::DotAlgorithm read_algorithm(Scanner value);

/// For the pretty form. It calls `fail` on a format that StableHLO lacks.
std::string write_algorithm(const ops::DotAlgorithm& algorithm);

}  // namespace ulpscope::stablehlo
