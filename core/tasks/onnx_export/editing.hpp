#pragma once

// A plan is written into the user's own file, and not out of the flat graph. So names, open
// dimensions, metadata and operators survive, and only types, casts and weights change.

#include "codecs/onnx/reader.hpp"
#include "codecs/onnx/writing/document.hpp"
#include "tasks/onnx_export/planned_origins.hpp"

namespace ulpscope::onnx {

/// Functions are written out at each call, where the plan may treat them differently. The result
/// refers to the planned program. It calls `fail` on what ONNX cannot express.
NewModel with_plan(const ParsedFile& file, const PlannedOrigins& planned);

}  // namespace ulpscope::onnx
