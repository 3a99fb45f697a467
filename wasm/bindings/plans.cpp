#include "plans.hpp"

#include <emscripten/bind.h>

#include <algorithm>

#include "inputs.hpp"
#include "tasks/compare.hpp"
#include "tasks/run.hpp"

namespace ulpscope::bindings {
namespace {

/// The `Plan` of wasm/api/types.ts.
val describe_plan(const Plan& plan) {
  return object({{"plan", to_text(plan)},
                 {"json", to_json(plan)},
                 {"format", plan.precision.base},
                 {"keep", plan.keep},
                 {"description", describe(plan)}});
}

val read_plan(const val& request) { return describe_plan(plan_from_js(request)); }

val list_presets() {
  return array(presets(), [](const Preset& preset) {
    val entry = describe_plan(parse_plan(preset.spelling));
    entry.set("name", to_js(preset.name));
    return entry;
  });
}

val list_default_plans(const Source& source) {
  return array(default_plans(*source.model().origins),
               [](const Plan& plan) { return to_text(plan); });
}

val name_default_plan(const Source& source) { return to_js(to_text(default_plan(source))); }

val check_a_plan(const Source& source, const val& options) {
  return outcome(check_plan(source, input_request(options), plan_from_js(options)),
                 [](const Diagnostics& warnings) { return object({{"diagnostics", warnings}}); });
}

}  // namespace

Plan plan_from_js(const val& request) {
  Plan plan = parse_plan(request["plan"].as<std::string>());
  for (std::string& name : emscripten::vecFromJSArray<std::string>(request["keep"])) {
    if (!std::ranges::contains(plan.keep, name)) {
      plan.keep.push_back(std::move(name));
    }
  }
  return plan;
}

EMSCRIPTEN_BINDINGS(plans) {
  emscripten::function("parsePlan", exposed<read_plan>);
  emscripten::function("presets", exposed<list_presets>);
  emscripten::function("defaultPlans", exposed<list_default_plans>);
  emscripten::function("defaultPlan", exposed<name_default_plan>);
  emscripten::function("checkPlan", exposed<check_a_plan>);
}

}  // namespace ulpscope::bindings
