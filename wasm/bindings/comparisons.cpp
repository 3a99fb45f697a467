// Comparing plans. wasm/api/comparison.ts has the shapes.

#include "comparisons.hpp"

#include <emscripten/bind.h>

#include "codecs/files.hpp"
#include "inputs.hpp"
#include "plans.hpp"
#include "tasks/compare.hpp"

namespace ulpscope::bindings {
namespace {

val describe_range(const RangeUse& use) {
  if (!use.format) {
    return val::null();
  }
  return object({{"format", *use.format},
                 {"count", use.count},
                 {"overflowed", use.overflowed},
                 {"saturated", use.saturated},
                 {"zeroed", use.zeroed},
                 {"subnormal", use.subnormal},
                 {"largest", use.largest},
                 {"headroom", use.headroom()}});
}

val describe_nodes(const Origins& origins, const std::vector<NodeStatistics>& nodes) {
  val list = val::array();
  for (OriginId id = 0; id < nodes.size(); ++id) {
    if (const NodeStatistics& node = nodes[id]; node.element) {
      const val exponents =
          object({{"first", node.exponents.first}, {"counts", node.exponents.counts}});
      list.call<void>("push", object({{"name", origins[id].name},
                                      {"typeName", to_text(*node.element)},
                                      {"error", node.has.relative_error()},
                                      {"errorMade", node.made.relative_error()},
                                      {"flags", node.flags},
                                      {"notFinite", node.has.mismatches()},
                                      {"range", describe_range(node.result)},
                                      {"operandRange", describe_range(node.operands)},
                                      {"exponents", exponents}}));
    }
  }
  return list;
}

val describe_decisions(const Decisions& decisions) {
  return object({{"count", decisions.count},
                 {"changed", decisions.changed},
                 {"nearTies", decisions.near_ties}});
}

val describe_outputs(const std::vector<Tensor>& tensors,
                     const std::vector<OutputQuality>& qualities) {
  val list = val::array();
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const OutputQuality& quality = qualities[i];
    list.call<void>("push", object({{"tensor", tensors[i]},
                                    {"finite", quality.distance.is_finite()},
                                    {"relativeError", quality.distance.relative_error()},
                                    {"largestError", quality.largest_error},
                                    {"largestUlps", quality.largest_ulps},
                                    {"correctDigits", quality.correct_digits()},
                                    {"damage", describe_damage(quality.damage)},
                                    {"decisions", quality.decisions.transform(describe_decisions)},
                                    {"topAgreement", quality.agreement()},
                                    {"accuracy", quality.accuracy}}));
  }
  return list;
}

val describe_column(const Origins& origins, const PlanReport& report) {
  return object({{"plan", to_text(report.plan)},
                 {"description", describe(report.plan)},
                 {"finite", report.is_finite()},
                 {"relativeError", report.error},
                 {"limit", report.limit.error},
                 {"verdict", to_text(report.verdict)},
                 {"damage", describe_damage(report.damage)},
                 {"withinLimit", report.is_within_limit()},
                 {"cause", describe_cause(origins, report.cause)},
                 {"warnings", report.warnings},
                 {"outputs", describe_outputs(report.outputs, report.qualities)},
                 {"nodes", describe_nodes(origins, report.nodes)}});
}

val describe_observed(const ObservedReport& report) {
  return object({{"finite", are_finite(report.qualities)},
                 {"relativeError", overall_error(report.qualities)},
                 {"limit", report.limit.error},
                 {"verdict", to_text(report.verdict)},
                 {"damage", describe_damage(worst_damage(report.qualities))},
                 {"withinLimit", report.verdict == Verdict::within},
                 {"outputs", describe_outputs(report.outputs, report.qualities)},
                 {"distances", report.distances},
                 {"closest", report.closest}});
}

val describe_report(const CompareReport& report) {
  const PlanReport& reference = report.reference;
  const auto column = [&](const PlanReport& plan) {
    return describe_column(*report.origins, plan);
  };
  return with_input_report(
      report.inputs,
      {{"reference",
        object({{"plan", to_text(reference.plan)},
                {"finite", reference.is_finite()},
                {"outputs", describe_outputs(reference.outputs, reference.qualities)}})},
       {"plans", array(report.plans, column)},
       {"observed", report.observed ? describe_observed(*report.observed) : val::null()}});
}

/// The library's listeners never throw: they give false instead, to stop the work.
void tell(const val& listener, const val& news) {
  if (!listener(news).as<bool>()) {
    throw Stopped{};
  }
}

val compare(const Source& source, const val& options) {
  CompareRequest request{
      .inputs = input_request(options),
      .measure = measure_from_js(options),
      .observed = inputs_from_js(options["observed"]),
      .causes = options["findCauses"].as<bool>() ? Causes::unusual : Causes::none};
  for (const val& plan : emscripten::vecFromJSArray<val>(options["plans"])) {
    request.plans.push_back(plan_from_js(plan));
  }
  if (const val listener = options["onProgress"]; !listener.isUndefined()) {
    request.on_progress = [listener](const CompareProgress& progress) {
      tell(listener, object({{"stage", progress.plan ? "cause" : "run"},
                             {"plan", progress.plan},
                             {"done", progress.done}}));
    };
  }
  if (const val listener = options["onPartial"]; !listener.isUndefined()) {
    request.on_partial_report = [listener](const CompareReport& report) {
      tell(listener, describe_report(report));
    };
  }
  return outcome(compare_model(source, request), describe_report);
}

}  // namespace

val describe_cause(const Origins& origins, const std::optional<Cause>& cause) {
  if (!cause) {
    return val::null();
  }
  const auto name_of = [&](OriginId id) { return origins[id].name; };
  const auto describe_suspect = [&](const Suspect& suspect) {
    return object({{"name", name_of(suspect.origin)}, {"effect", suspect.effect}});
  };
  return object({{"kind", to_text(cause->kind)},
                 {"name", cause->origin.transform(name_of)},
                 {"message", cause->message},
                 {"showsIn", cause->shows_in.transform(name_of)},
                 {"affected", array(cause->affected, name_of)},
                 {"runnersUp", array(cause->runners_up, describe_suspect)},
                 {"runs", cause->runs}});
}

val describe_damage(const Damage& damage) {
  const bool is_channel = damage.kind == Damage::Kind::channel;
  return object({{"kind", to_text(damage.kind)},
                 {"output", damage.output},
                 {"axis", is_channel ? to_js(damage.axis) : val::null()},
                 {"index", damage.index == Damage::all ? val::null() : to_js(damage.index)},
                 {"error", damage.error},
                 {"limit", damage.limit},
                 {"message", describe(damage)}});
}

Measure measure_from_js(const val& options) {
  Measure measure{.reference = plan_from_js(options["reference"])};
  if (const val limit = options["maxError"]; limit.isNumber()) {
    measure.max_error = limit.as<double>();
  }
  if (const val files = options["referenceModel"]; !files.isUndefined()) {
    std::vector<File> companions;
    for (const val& file : emscripten::vecFromJSArray<val>(files["companions"])) {
      companions.push_back(file_from_js(file));
    }
    measure.reference_model = read_model(bytes_from_js(files["bytes"]), companions);
  }
  return measure;
}

EMSCRIPTEN_BINDINGS(comparisons) { emscripten::function("compare", exposed<compare>); }

}  // namespace ulpscope::bindings
