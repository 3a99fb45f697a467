#pragma once

// Files that JavaScript holds, and reads from on request.

#include "codecs/file.hpp"
#include "tasks/onnx_export/export.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// To be called once, before any file is given. All the module's files share this cache, which
/// gives way when memory runs short.
void start_cache(double capacity);

/// A `CoreFile` of wasm/api/core.d.ts.
File file_from_js(const val& file);
/// A `NewCoreFile`.
NewFile new_file_from_js(const val& file);

}  // namespace ulpscope::bindings
