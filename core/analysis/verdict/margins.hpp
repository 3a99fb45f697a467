#pragma once

// How clear the choices behind an integer or bool output were.

#include <span>
#include <vector>

#include "engine/obstacles.hpp"

namespace ulpscope {

/// By output, and then by element: how far its scores were from choosing otherwise, as a share of
/// their usual spread. An output has none unless it is the place of a greatest or least float, or a
/// comparison of floats. The program runs once more if any is.
using Margins = std::vector<std::vector<double>>;
Margins find_margins(const RunnableProgram& reference, std::span<const Tensor> arguments);

}  // namespace ulpscope
