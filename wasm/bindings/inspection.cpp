// One node's value, and one element's story. wasm/api/explanation.ts has the shapes.

#include <emscripten/bind.h>

#include "inputs.hpp"
#include "plans.hpp"
#include "tasks/inspect.hpp"

namespace ulpscope::bindings {
namespace {

val describe_value(const Element& element) {
  const auto& [type, word] = element;
  return object({{"typeName", to_text(type)},
                 {"word", word.hexadecimal(type.width())},
                 {"decimal", readable_decimal(element)}});
}

val describe_rounding(const ElementType& type, const RoundingDetail& rounding) {
  return object({{"exact", rounding.exact},
                 {"isWhole", rounding.is_whole},
                 {"below", describe_value({type, rounding.below})},
                 {"above", describe_value({type, rounding.above})},
                 {"loss", rounding.loss},
                 {"lossInUlps", rounding.loss_in_ulps}});
}

val describe_step(const ExplainedStep& explained) {
  const auto& [step, rounding] = explained;
  return object(
      {{"operation", step.operation},
       {"term", step.term},
       {"operands", array(step.operands, describe_value)},
       {"result", describe_value(step.result)},
       {"flags", step.flags},
       {"rounding", rounding ? describe_rounding(step.result.type, *rounding) : val::null()}});
}

val describe_stall(const Stall& stall) {
  return object(
      {{"term", stall.term}, {"sum", describe_value(stall.sum)}, {"lostTerms", stall.lost_terms}});
}

val describe_element(const ElementReport& report) {
  const Explanation& explanation = report.explanation;
  const auto describe_operand = [&](const ExplainedOperand& operand) {
    return object({{"node", (*report.origins)[operand.origin].name},
                   {"index", operand.index},
                   {"value", describe_value(operand.value)}});
  };
  return object({{"value", describe_value(explanation.value)},
                 {"operands", array(explanation.operands, describe_operand)},
                 {"steps", array(explanation.steps, describe_step)},
                 {"omittedSteps", explanation.omitted_steps},
                 {"stall", explanation.stall.transform(describe_stall)}});
}

InspectedRun run_from_js(const val& options) {
  return {input_request(options), plan_from_js(options), options["asReference"].isTrue()};
}

val value_of_node(const Source& source, const val& options, const std::string& node) {
  return outcome(node_value(source, run_from_js(options), node),
                 [](const Tensor& tensor) { return object({{"tensor", tensor}}); });
}

val explain_one(const Source& source, const val& options, const std::string& node, double index) {
  return outcome(explain(source, run_from_js(options), node, static_cast<Index>(index)),
                 describe_element);
}

}  // namespace

EMSCRIPTEN_BINDINGS(inspection) {
  emscripten::function("nodeValue", exposed<value_of_node>);
  emscripten::function("explain", exposed<explain_one>);
}

}  // namespace ulpscope::bindings
