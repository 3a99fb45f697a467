// What the core knows without a model: operators, formats and plans.

#include <emscripten/bind.h>

#include "ops/table.hpp"
#include "precision/plan.hpp"
#include "values.hpp"

namespace ulpscope::bindings {
namespace {

val list_operators() {
  return array(operators(), [](const Operator& definition) {
    const auto [least, most] = definition.parents;
    const val limit = most == ParentCount::unlimited ? val::null() : to_js(most);
    const auto name_of = [](const AttributeSpec& spec) { return spec.name; };
    return object({{"kind", definition.kind},
                   {"tag", definition.tag},
                   {"description", definition.description},
                   {"parents", object({{"least", least}, {"most", limit}})},
                   {"attributes", array(definition.attributes, name_of)}});
  });
}

val list_formats() {
  return array(named_formats(), [](const NamedFormat& named) {
    return object({{"name", named.name}, {"format", named.format}});
  });
}

val read_plan(const std::string& spelling) {
  const Plan plan = parse_plan(spelling);
  return object(
      {{"plan", to_text(plan)}, {"format", plan.precision.base}, {"description", describe(plan)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(catalogue) {
  emscripten::function("operators", exposed<list_operators>);
  emscripten::function("formats", exposed<list_formats>);
  emscripten::function("parsePlan", exposed<read_plan>);
}

}  // namespace ulpscope::bindings
