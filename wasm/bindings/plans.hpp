#pragma once

#include "precision/plan.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

/// From a `PlanRequest` of wasm/api/core.d.ts.
Plan plan_from_js(const val& request);

/// The `Plan` of wasm/api/types.ts.
val describe_plan(const Plan& plan);

}  // namespace ulpscope::bindings
