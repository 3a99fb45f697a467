#pragma once

// What the tasks that measure against a reference share.

#include <optional>

#include "analysis/cause.hpp"
#include "tasks/measure.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// The `Cause` of wasm/api/comparison.ts, or null.
val describe_cause(const Origins& origins, const std::optional<Cause>& cause);

/// Its `Damage`.
val describe_damage(const Damage& damage);

/// From the `Measure` of wasm/api/core.d.ts.
Measure measure_from_js(const val& options);

}  // namespace ulpscope::bindings
