// Finding a fix, and cutting a fault out. wasm/api/tuning.ts and extraction.ts have the shapes.

#include <emscripten/bind.h>

#include "comparisons.hpp"
#include "inputs.hpp"
#include "plans.hpp"
#include "tasks/extract.hpp"
#include "tasks/tune.hpp"

namespace ulpscope::bindings {
namespace {

val describe_fix(const TuneReport& report) {
  const Cost& cost = report.cost;
  return with_input_report(report.inputs, {{"result", to_text(report.result)},
                                           {"message", report.message},
                                           {"keep", report.keep},
                                           {"plan", to_text(report.plan)},
                                           {"relativeError", report.error},
                                           {"relativeErrorBefore", report.error_before},
                                           {"limit", report.limit},
                                           {"damage", describe_damage(report.damage)},
                                           {"damageBefore", describe_damage(report.damage_before)},
                                           {"weightBytes", cost.weight_bytes},
                                           {"weightBytesBefore", report.cost_before.weight_bytes},
                                           {"multiplyAdds", cost.multiply_adds},
                                           {"keptMultiplyAdds", cost.kept_multiply_adds},
                                           {"trials", report.trials}});
}

val tune(const Source& source, const val& options) {
  TuneRequest request{.inputs = input_request(options),
                      .plan = plan_from_js(options),
                      .measure = measure_from_js(options),
                      .outputs = emscripten::vecFromJSArray<std::string>(options["outputs"]),
                      .budget = options["budget"].as<std::uint32_t>()};
  if (const val listener = options["onProgress"]; !listener.isUndefined()) {
    request.on_progress = [listener](const TuneReport& so_far) {
      return listener(describe_fix(so_far)).as<bool>();
    };
  }
  return outcome(tune_model(source, request), describe_fix);
}

val describe_extract(const ExtractReport& report) {
  const Extract& extract = report.extract;
  return with_input_report(
      report.inputs,
      {{"text", extract.text},
       {"message", report.message},
       {"nodes", array(*extract.origins, [](const Origin& origin) { return origin.name; })},
       {"values", extract.value_count},
       {"plan", to_text(extract.plan)},
       {"relativeError", extract.error},
       {"limit", report.limit},
       {"cause", describe_cause(*extract.origins, extract.cause)},
       {"sameFault", report.has_same_fault}});
}

val extract(const Source& source, const val& options) {
  const ExtractRequest request{
      .inputs = input_request(options),
      .plan = plan_from_js(options),
      .measure = measure_from_js(options),
      .outputs = emscripten::vecFromJSArray<std::string>(options["outputs"]),
      .nodes = emscripten::vecFromJSArray<std::string>(options["nodes"]),
      .keeps_tensors_whole = options["whole"].as<bool>()};
  return outcome(extract_model(source, request), describe_extract);
}

}  // namespace

EMSCRIPTEN_BINDINGS(fixing) {
  emscripten::function("tune", exposed<tune>);
  emscripten::function("extract", exposed<extract>);
}

}  // namespace ulpscope::bindings
