// The search for a fix. wasm/api/tuning.ts has the shapes.

#include <emscripten/bind.h>

#include <array>

#include "inputs.hpp"
#include "plans.hpp"
#include "tasks/tune.hpp"

namespace ulpscope::bindings {
namespace {

val describe_fix(const TuneReport& report) {
  constexpr std::array results{"minimal", "sufficient", "unfinished", "impossible"};
  const Cost& cost = report.cost;
  return with_input_report(report.inputs, {{"result", results[std::to_underlying(report.result)]},
                                           {"message", report.message},
                                           {"keep", report.keep},
                                           {"plan", to_text(report.plan)},
                                           {"relativeError", report.error},
                                           {"relativeErrorBefore", report.error_before},
                                           {"limit", report.limit},
                                           {"weightBytes", cost.weight_bytes},
                                           {"weightBytesBefore", report.cost_before.weight_bytes},
                                           {"multiplyAdds", cost.multiply_adds},
                                           {"keptMultiplyAdds", cost.kept_multiply_adds},
                                           {"trials", report.trials}});
}

val tune(const Source& source, const val& options) {
  TuneRequest request{.inputs = input_request(options),
                      .plan = plan_from_js(options),
                      .reference = plan_from_js(options["reference"]),
                      .budget = options["budget"].as<std::uint32_t>()};
  if (const val limit = options["maxError"]; limit.isNumber()) {
    request.max_error = limit.as<double>();
  }
  if (const val listener = options["onProgress"]; !listener.isUndefined()) {
    request.on_progress = [listener](const TuneProgress& progress) {
      return listener(object({{"trials", progress.trials}, {"keep", progress.keep}})).as<bool>();
    };
  }
  return outcome(tune_model(source, request), describe_fix);
}

}  // namespace

EMSCRIPTEN_BINDINGS(tuning) { emscripten::function("tune", exposed<tune>); }

}  // namespace ulpscope::bindings
