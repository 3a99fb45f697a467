#pragma once

#include "engine/checked_program.hpp"

namespace ulpscope::onnx {

/// Keeps the inputs, and the nodes that an output depends on. Arithmetic that only decided a shape
/// has done its work at the declared types, and must not run again under a plan.
CheckedProgram without_unused_nodes(const CheckedProgram& program);

}  // namespace ulpscope::onnx
