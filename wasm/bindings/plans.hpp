#pragma once

#include "precision/plan.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// From a `PlanRequest` of wasm/api/core.d.ts.
Plan plan_from_js(const val& request);

}  // namespace ulpscope::bindings
