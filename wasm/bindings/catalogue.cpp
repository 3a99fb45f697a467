// What the core knows without a model: operators and formats.

#include <emscripten/bind.h>

#include "ops/table.hpp"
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

}  // namespace

EMSCRIPTEN_BINDINGS(catalogue) {
  emscripten::function("operators", exposed<list_operators>);
  emscripten::function("formats", exposed<list_formats>);
}

}  // namespace ulpscope::bindings
