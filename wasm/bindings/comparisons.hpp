#pragma once

// What the tasks that measure against a reference share.

#include <optional>

#include "analysis/cause.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// The `Cause` of wasm/api/comparison.ts, or null.
val describe_cause(const Origins& origins, const std::optional<Cause>& cause);

/// From the `Measure` of wasm/api/core.d.ts.
std::optional<double> limit_from_js(const val& options);

}  // namespace ulpscope::bindings
