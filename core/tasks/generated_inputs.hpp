#pragma once

#include <cstdint>
#include <vector>

#include "engine/checked_program.hpp"

namespace ulpscope {

/// Made-up arguments for a runnable program, the same on every machine for one seed. Floats are
/// standard normal, and integers lie from 1 to 8.
std::vector<Tensor> generate_inputs(const CheckedProgram& program, std::uint64_t seed);

}  // namespace ulpscope
