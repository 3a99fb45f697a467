// Loading models, and the tasks on them.

#include <emscripten/bind.h>

#include "codecs/files.hpp"
#include "engine/obstacles.hpp"
#include "inputs.hpp"
#include "plans.hpp"
#include "tasks/convert.hpp"
#include "tasks/run.hpp"
#include "values.hpp"

namespace ulpscope::bindings {
namespace {

struct HeldFiles {
  std::string bytes;
  std::vector<File> companions;
};

val hold(const val& files) {
  auto held = std::make_shared<HeldFiles>(bytes_from_js(files["bytes"]));
  for (const val& file : emscripten::vecFromJSArray<val>(files["companions"])) {
    held->companions.push_back(file_from_js(file));
  }
  return val{held};
}

val read(const HeldFiles& files) {
  return val{std::shared_ptr<Source>{read_model(files.bytes, files.companions)}};
}

val copy_out(const HeldFiles& files) {
  const auto copy = [](const File& file) {
    return object({{"path", file.path}, {"bytes", bytes_to_js(file.bytes)}});
  };
  return object(
      {{"bytes", bytes_to_js(files.bytes)}, {"companions", array(files.companions, copy)}});
}

val names_of(const Origins& origins, const std::vector<OriginId>& ids) {
  return array(ids, [&](OriginId id) { return origins[id].name; });
}

val summary(const Source& source) {
  const Model& model = source.model();
  const bool is_runnable = model.program && find_obstacles(*model.program).empty();
  const auto parameters = model.is_valid() ? source.parameters() : std::vector<Parameter>{};
  return object({{"status", is_runnable ? "runnable" : (model.is_valid() ? "valid" : "invalid")},
                 {"diagnostics", model.diagnostics},
                 {"inputs", names_of(*model.origins, model.inputs)},
                 {"outputs", names_of(*model.origins, model.outputs)},
                 {"outputNames", output_names(model)},
                 {"dimensions", symbols_of(parameters)},
                 {"externalFiles", model.external_files}});
}

val describe_nodes(const Origins& origins) {
  return array(origins, [&](const Origin& origin) {
    const auto& at = origin.location;
    return object({{"name", origin.name},
                   {"kind", origin.kind},
                   {"label", text_or_null(origin.label)},
                   {"scope", text_or_null(origin.scope)},
                   {"parents", names_of(origins, origin.parents)},
                   {"shape", origin.shape},
                   {"typeName", origin.element ? to_js(to_text(*origin.element)) : val::null()},
                   {"line", at ? to_js(at->begin.line) : val::null()},
                   {"column", at ? to_js(at->begin.column) : val::null()}});
  });
}

val nodes(const Source& source) { return describe_nodes(*source.model().origins); }

val prepare_inputs(const Source& source, const val& options) {
  return outcome(prepare(source, input_request(options), LabelUse::ignored),
                 [](const Prepared& prepared) {
                   return with_input_report(
                       prepared.report, {{"nodes", describe_nodes(*prepared.program->origins)}});
                 });
}

val run(const Source& source, const val& options) {
  const auto flags_of = [](const NodeFlags& raised) {
    return object({{"node", raised.node}, {"flags", raised.flags}});
  };
  return outcome(run_model(source, input_request(options), plan_from_js(options)),
                 [&](const RunReport& report) {
                   return with_input_report(report.inputs,
                                            {{"outputs", report.outputs},
                                             {"flags", report.flags},
                                             {"nodeFlags", array(report.node_flags, flags_of)}});
                 });
}

val convert(const Source& source, const val& options) {
  const auto target = options["to"].as<std::string>();
  const auto outputs = emscripten::vecFromJSArray<std::string>(options["outputs"]);
  return outcome(
      convert_model(source, input_request(options), plan_from_js(options), target, outputs),
      [](const Converted& converted) {
        return object({{"text", converted.text}, {"diagnostics", converted.warnings}});
      });
}

}  // namespace

EMSCRIPTEN_BINDINGS(models) {
  emscripten::class_<Source>("Source")
      .smart_ptr<std::shared_ptr<Source>>("SourceHandle")
      .function("summary", exposed<summary>)
      .function("nodes", exposed<nodes>)
      .function("prepare", exposed<prepare_inputs>)
      .function("run", exposed<run>)
      .function("convert", exposed<convert>);
  emscripten::class_<HeldFiles>("HeldFiles")
      .smart_ptr<std::shared_ptr<HeldFiles>>("HeldFilesHandle")
      .function("read", exposed<read>)
      .function("copyOut", exposed<copy_out>);
  emscripten::function("hold", exposed<hold>);
}

}  // namespace ulpscope::bindings
