// Loading models, and the tasks on them.

#include <emscripten/bind.h>

#include <algorithm>
#include <array>

#include "codecs/files.hpp"
#include "engine/obstacles.hpp"
#include "tasks/convert.hpp"
#include "tasks/run.hpp"
#include "values.hpp"

namespace ulpscope::bindings {
namespace {

InputRequest input_request(const val& options) {
  InputRequest request{.seed = options["seed"].as<std::uint32_t>()};
  if (const val inputs = options["inputs"]; !inputs.isUndefined()) {
    request.given = tensors_from_js(inputs);
  }
  return request;
}

Plan plan_of(const val& options) { return parse_plan(options["plan"].as<std::string>()); }

val load(const val& bytes) {
  return val{std::shared_ptr<Source>{read_model(bytes_from_js(bytes))}};
}

val names_of(const Origins& origins, const std::vector<OriginId>& ids) {
  return array(ids, [&](OriginId id) { return origins[id].name; });
}

val summary(const Source& source) {
  const Model& model = source.model();
  const bool is_runnable = model.program && find_obstacles(*model.program).empty();
  return object({{"status", is_runnable ? "runnable" : (model.program ? "valid" : "invalid")},
                 {"diagnostics", model.diagnostics},
                 {"inputs", names_of(*model.origins, model.inputs)},
                 {"outputs", names_of(*model.origins, model.outputs)}});
}

val nodes(const Source& source) {
  const Origins& origins = *source.model().origins;
  return array(origins, [&](const Origin& origin) {
    const auto& at = origin.location;
    return object({{"name", origin.name},
                   {"kind", origin.kind},
                   {"label", text_or_null(origin.label)},
                   {"parents", names_of(origins, origin.parents)},
                   {"shape", origin.shape},
                   {"typeName", origin.element ? to_js(to_text(*origin.element)) : val::null()},
                   {"line", at ? to_js(at->begin.line) : val::null()},
                   {"column", at ? to_js(at->begin.column) : val::null()}});
  });
}

val run(const Source& source, const val& options) {
  constexpr std::array input_sources{"given", "stored", "random"};
  const auto flags_of = [](const NodeFlags& raised) {
    return object({{"node", raised.node}, {"flags", raised.flags}});
  };
  return outcome(
      run_model(source, input_request(options), plan_of(options)), [&](const RunReport& report) {
        return object({{"outputs", report.outputs},
                       {"flags", report.flags},
                       {"nodeFlags", array(report.node_flags, flags_of)},
                       {"inputSource", input_sources[std::to_underlying(report.input_source)]}});
      });
}

val convert(const Source& source, const val& options) {
  const auto target = options["to"].as<std::string>();
  return outcome(convert_model(source, input_request(options), plan_of(options), target),
                 [](const std::string& text) { return object({{"text", text}}); });
}

val inputs(const val& bytes) {
  return outcome(read_inputs(bytes_from_js(bytes)),
                 [](const std::vector<Tensor>& tensors) { return object({{"inputs", tensors}}); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(models) {
  emscripten::class_<Source>("Source")
      .smart_ptr<std::shared_ptr<Source>>("SourceHandle")
      .function("summary", exposed<summary>)
      .function("nodes", exposed<nodes>)
      .function("run", exposed<run>)
      .function("convert", exposed<convert>);
  emscripten::function("load", exposed<load>);
  emscripten::function("readInputs", exposed<inputs>);
}

}  // namespace ulpscope::bindings
