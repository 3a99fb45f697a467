// Each function of the module: a request goes to the core, and its result comes back as a tree.

#include <emscripten/bind.h>

#include "analysis/stops.hpp"
#include "analysis/ulps.hpp"
#include "codecs/element_text.hpp"
#include "codecs/files.hpp"
#include "codecs/formula/upgrade.hpp"
#include "codecs/tensors/writer.hpp"
#include "ops/table.hpp"
#include "precision/scaling.hpp"
#include "request_value.hpp"

namespace ulpscope::bindings {
namespace {

using Js = const val&;
using Text = const std::string&;

/// Binds the work of a lambda. An exception that left the module would leak, and so would the stack
/// below it.
template <auto Convert, class Work, class Result, class... Arguments>
void bind_guarded(const char* name, Result (Work::* /*signature*/)(Arguments...) const) {
  emscripten::function(
      name, +[](Arguments... arguments) {
        try {
          return returned(Convert(Work{}(arguments...)));
        } catch (...) {
          return current_failure();
        }
      });
}

/// For an object that stays in the module.
template <class Work>
void expose_handle(const char* name, Work /*work*/) {
  bind_guarded<[](auto handle) { return val{handle}; }>(name, &Work::operator());
}

/// The types from which wasm/api/results.ts is written.
std::vector<std::pair<const char*, results::TypeMaker>> answer_types;

template <class Work, class Result, class... Arguments>
results::TypeMaker answer_type(Result (Work::* /*signature*/)(Arguments...) const) {
  return results::type_of<std::remove_cvref_t<Result>>;
}

template <class Work>
void expose(const char* name, Work /*work*/) {
  constexpr auto convert = [](const auto& result) { return to_js(results::tree_of(result)); };
  bind_guarded<convert>(name, &Work::operator());
  answer_types.emplace_back(name, answer_type(&Work::operator()));
}

val list_answer_types() {
  val types = val::object();
  for (const auto& [name, type] : answer_types) {
    types.set(name, to_js(type()));
  }
  return types;
}

void expose_files() {
  emscripten::function("startCache", start_cache);
  emscripten::class_<Source>("Source").smart_ptr<std::shared_ptr<Source>>("SourceHandle");
  expose_handle("read", [](Js files) { return requests::model(Value{files}); });
  expose_handle("withParameters", [](const Source& source, Js given) {
    const formula::Settings settings{std::from_range, requests::text_pairs(Value{given})};
    return std::shared_ptr<Source>{formula::with_settings(source, settings)};
  });
  expose("recognise", [](Js file) { return recognise_file(file_from_js(file)); });
  expose("findUnsafeLink", [](Text location, Js real) {
    return onnx::find_unsafe_link(location, requests::real_paths(Value{real}));
  });
  expose("readTensors", [](Js file) { return read_tensors(file_from_js(file)); });
  expose("listTensors", [](Js file) { return list_tensors(file_from_js(file)); });
  expose("writeTensors", [](Js list, Text format) {
    return File{.bytes = write_tensors(requests::named_tensors(Value{list}), format)};
  });
  expose("stripModel", [](Js bytes, Js data, bool keeps_samples) {
    return outcome_of([&]() -> Outcome<StrippedModel> {
      return strip_model(bytes_from_js(bytes), requests::files(Value{data}), keeps_samples);
    });
  });
  expose("stripTensors", [](const Source& source, Js files) {
    return strip_tensors(source, requests::tensor_files(Value{files}));
  });
  expose("upgradeFormula", [](Text stored) { return formula::upgrade(stored); });
}

void expose_models() {
  expose("summary", [](const Source& source) -> auto& { return source; });
  expose("nodes", [](const Source& source) { return summarise_nodes(source.model()); });
  expose("parameters", [](const Source& source) { return formula::sliders_of(source); });
  expose("defaultPlan", [](const Source& source) { return default_plan(source); });
  expose("defaultPlans",
         [](const Source& source) { return default_plans(*source.model().origins); });
  expose("prepare", [](const Source& source, Js options) {
    return preview(source, requests::inputs(Value{options}));
  });
  expose("check", [](const Source& source, Js options) {
    return check_model(source, requests::checking(Value{options}));
  });
  expose("checkPlan", [](const Source& source, Js options) {
    const bool warns = options["findWarnings"].as<bool>();
    return check_plan(source, requests::inputs(Value{options}), requests::plan(Value{options}),
                      warns);
  });
  expose("calibrate", [](const Source& source, Js options) {
    return calibrate(source, requests::inputs(Value{options}), requests::plan(Value{options}));
  });
  expose("run", [](const Source& source, Js options) {
    return run_model(source, requests::inputs(Value{options}), requests::plan(Value{options}));
  });
  expose("convert", [](const Source& source, Js options) {
    return convert_model(source, requests::inputs(Value{options}), requests::plan(Value{options}),
                         options["to"].as<std::string>(),
                         requests::texts(Value{options["outputs"]}));
  });
  expose("exportOnnx", [](const Source& source, Js options) {
    return export_onnx(source, requests::onnx_file(Value{options}));
  });
  expose("tune", [](const Source& source, Js options) {
    return tune_model(source, requests::tuning(Value{options}));
  });
  expose("tuneWeights", [](const Source& source, Js options) {
    return weight_formats::choose_formats(source, requests::weight_tuning(Value{options}));
  });
  expose("sensitivity", [](const Source& source, Js options) {
    return rank_layers(source, requests::sensitivity(Value{options}));
  });
  expose("extract", [](const Source& source, Js options) {
    return extract_model(source, requests::extraction(Value{options}));
  });
  expose("nodeValue", [](const Source& source, Js options, Text node) {
    return node_value(source, requests::inspection(Value{options}), node);
  });
  expose("explain", [](const Source& source, Js options, Text node, double index) {
    return explain(source, requests::inspection(Value{options}), node, static_cast<Index>(index));
  });
}

/// One that could not be opened gives its refusal to every call.
using HeldStudy = Outcome<Study>;

template <class Result>
Outcome<Result> ask_study(HeldStudy& held, Js options,
                          Outcome<Result> (*task)(Study&, const CompareRequest&)) {
  const CompareRequest request = requests::comparison(Value{options});
  return held.and_then([&](Study& study) {
    if (const auto known = requests::reference_run(Value{options})) {
      study.adopt(*known);
    }
    return task(study, request);
  });
}

void expose_studies() {
  emscripten::class_<HeldStudy>("Study").smart_ptr<std::shared_ptr<HeldStudy>>("StudyHandle");
  expose_handle("study", [](const Source& source, Js options) {
    const Value request{options};
    return std::make_shared<HeldStudy>(
        Study::open(source, requests::inputs(request), requests::measure(request)));
  });
  expose("compare",
         [](HeldStudy& held, Js options) { return ask_study(held, options, compare_in); });
  expose("runPlans",
         [](HeldStudy& held, Js options) { return ask_study(held, options, run_plans); });
  expose("matchSums",
         [](HeldStudy& held, Js options) { return ask_study(held, options, match_sums); });
  expose("matchObserved",
         [](Js plans) { return match_observed(requests::plan_distances(Value{plans})); });
  expose("runReference",
         [](HeldStudy& held, Js options) { return ask_study(held, options, run_reference); });
}

void expose_catalogue() {
  expose("operators", [] { return operators(); });
  expose("formats", [] { return named_formats(); });
  expose("formulaNames", [] { return formula::builtins(); });
  expose("devices", [] { return devices(); });
  expose("presets", [] { return presets(); });
  expose("parsePlan", [](Js request) { return requests::plan(Value{request}); });
  expose("editPlan", [](Text plan, Js changes) {
    return edit_plan(plan, requests::text_pairs(Value{changes}));
  });
  expose("spellFormat", [](Text exponent_bits, Text fraction_bits, Text bias, Text encoding) {
    return spell_format(exponent_bits, fraction_bits, bias, encoding);
  });
  expose("typeName", [](Js dtype) { return to_text(element_type_from_js(dtype)); });
  expose("formatOf", [](Js dtype) { return format_of(element_type_from_js(dtype)); });
  expose("formatRange", [](Js dtype) { return format_range(element_type_from_js(dtype)); });
}

void expose_tensors() {
  expose("fromWords", [](Js dtype, Js shape, Text lines) {
    return tensor_from_lines(tensor_type_from_js(dtype, shape), lines, parse_word);
  });
  expose("fromDecimals", [](Js dtype, Js shape, Text lines) {
    return tensor_from_lines(tensor_type_from_js(dtype, shape), lines, parse_number);
  });
  expose("words", [](Js tensor) { return word_lines(tensor_from_js(tensor)); });
  expose("decimals",
         [](Js tensor, bool exact) { return decimal_lines(tensor_from_js(tensor), exact); });
  expose("cast", [](Js tensor, Js dtype, Text direction) {
    return cast_tensor(tensor_from_js(tensor), element_type_from_js(dtype), direction);
  });
  expose("distance", [](Js tensor, Js reference) {
    return measure_distance(tensor_from_js(tensor), tensor_from_js(reference));
  });
  expose("ulps", [](Js tensor, Js reference) {
    return errors_in_ulps(tensor_from_js(tensor), tensor_from_js(reference));
  });
  expose("timesPowerOfTwo", [](Js tensor, int exponent) {
    return times_power_of_two(tensor_from_js(tensor), exponent);
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(functions) {
  expose_files();
  expose_models();
  expose_studies();
  expose_catalogue();
  expose_tensors();
  answer_types.emplace_back("onProgress", results::type_of<CompareProgress>);
  emscripten::function("answerTypes", list_answer_types);
}

}  // namespace ulpscope::bindings
