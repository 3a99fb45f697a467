#pragma once

// Plain JavaScript data, to and from the core's values.

#include <emscripten/val.h>

#include <string>

#include "tasks/results/tree.hpp"

namespace ulpscope::bindings {

using emscripten::val;

val to_js(const results::Tree& tree);

// These throw `ArgumentError` on a value that is not what its type says.
std::string bytes_from_js(const val& array);
ElementType element_type_from_js(const val& dtype);
TensorType tensor_type_from_js(const val& dtype, const val& shape);
Tensor tensor_from_js(const val& tensor);

// The two forms of `Guarded` in wasm/api/core.d.ts. The second is of the exception being handled.
val returned(const val& value);
val current_failure();

}  // namespace ulpscope::bindings
