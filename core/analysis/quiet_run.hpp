#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/obstacles.hpp"

namespace ulpscope {

/// The outputs of a run that gathers no flags, and is quicker for it. There are none if it is
/// refused. The arguments must suit the program. It calls `fail` if memory runs out.
std::optional<std::vector<Tensor>> run_quietly(const RunnableProgram& program,
                                               std::span<const Tensor> arguments);

}  // namespace ulpscope
