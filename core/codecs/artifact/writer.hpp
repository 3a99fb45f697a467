#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/checked_program.hpp"

namespace ulpscope::artifact {

/// A typed version 2 artifact, with a node to a line and weights as words. Read back, it computes
/// the same bits and flags. `arguments` are saved as its samples.
std::string write(const CheckedProgram& program,
                  std::optional<std::span<const Tensor>> arguments = std::nullopt);

}  // namespace ulpscope::artifact
