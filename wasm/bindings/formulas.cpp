// The parameters of a formula, and the names of its language.

#include <emscripten/bind.h>

#include "codecs/formula/reader.hpp"
#include "codecs/formula/upgrade.hpp"
#include "values.hpp"

namespace ulpscope::bindings {
namespace {

val list_parameters(const Source& source) {
  return array(formula::sliders_of(source), [](const formula::Slider& slider) {
    return object({{"name", slider.name},
                   {"value", slider.value},
                   {"min", slider.min},
                   {"max", slider.max},
                   {"step", slider.step},
                   {"scale", slider.is_logarithmic ? "log" : "linear"}});
  });
}

val with_parameters(const Source& source, const val& given) {
  formula::Settings settings;
  for (const val& setting : emscripten::vecFromJSArray<val>(given)) {
    settings[setting["name"].as<std::string>()] = setting["decimal"].as<std::string>();
  }
  return val{std::shared_ptr<Source>{formula::with_settings(source, settings)}};
}

val list_names() {
  return array(formula::builtins(), [](const formula::Builtin& builtin) {
    return object({{"name", builtin.name},
                   {"kind", builtin.kind},
                   {"signature", text_or_null(builtin.signature)},
                   {"description", builtin.description}});
  });
}

val upgrade(const std::string& stored) { return to_js(formula::upgrade(stored)); }

}  // namespace

EMSCRIPTEN_BINDINGS(formulas) {
  emscripten::function("parameters", exposed<list_parameters>);
  emscripten::function("withParameters", exposed<with_parameters>);
  emscripten::function("formulaNames", exposed<list_names>);
  emscripten::function("upgradeFormula", exposed<upgrade>);
}

}  // namespace ulpscope::bindings
