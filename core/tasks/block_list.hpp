#pragma once

#include "precision/plan.hpp"
#include "tasks/convert.hpp"

namespace ulpscope {

/// The kept nodes of an ONNX model as a JSON array, for the `node_block_list` of its float16
/// converters. A plan that such a list cannot carry is refused.
Outcome<Converted> write_block_list(const Source& source, const Program& program, const Plan& plan);

}  // namespace ulpscope
