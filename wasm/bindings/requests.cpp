#include "requests.hpp"

#include "codecs/files.hpp"
#include "support/lists.hpp"

namespace ulpscope::bindings {
namespace {

template <class Convert>
auto list_from_js(const val& list, Convert convert) {
  return mapped(emscripten::vecFromJSArray<val>(list), convert);
}

std::string name_of(const val& item) {
  return item["name"].isString() ? item["name"].as<std::string>() : "";
}

GivenInput input_from_js(const val& input) {
  return input["bytes"].isUndefined() ? GivenInput{tensor_from_js(input), name_of(input)}
                                      : GivenInput{file_from_js(input), name_of(input)};
}

std::optional<double> number_if_set(const val& number) {
  return number.isNumber() ? std::optional{number.as<double>()} : std::nullopt;
}

Measure measure_from_js(const val& options) {
  Measure measure{.reference = plan_from_js(options["reference"]),
                  .max_error = number_if_set(options["maxError"]),
                  .task_limits = {.max_kl = number_if_set(options["maxKl"]),
                                  .min_agreement = number_if_set(options["minAgreement"]),
                                  .min_cosine = number_if_set(options["minCosine"])}};
  for (const auto& [name, kind] : pairs_from_js(options["outputKinds"])) {
    measure.output_kinds.emplace_back(name, parse_output_kind(kind));
  }
  if (const val given = options["referenceModel"]; !given.isUndefined()) {
    measure.reference_model = model_from_js(given);
  }
  return measure;
}

/// The library's listeners never throw: they give false instead, to stop the work. One that gives
/// the core no answer is stopped by an exception.
template <class Answer, class News>
void listen(std::function<Answer(const News&)>& slot, const val& listener) {
  if (listener.isUndefined()) {
    return;
  }
  slot = [listener](const News& news) {
    const bool goes_on = listener(to_js(results::tree_of(news))).template as<bool>();
    if constexpr (std::same_as<Answer, bool>) {
      return goes_on;
    } else if (!goes_on) {
      throw Stopped{};
    }
  };
}

}  // namespace

std::vector<std::string> texts_from_js(const val& list) {
  return emscripten::vecFromJSArray<std::string>(list);
}

TextPairs pairs_from_js(const val& list) {
  return list_from_js(list, [](const val& pair) {
    return std::pair{pair[0].as<std::string>(), pair[1].as<std::string>()};
  });
}

std::vector<File> files_from_js(const val& list) { return list_from_js(list, file_from_js); }

std::shared_ptr<Source> model_from_js(const val& files) {
  return read_model(file_from_js(files["model"]), files_from_js(files["companions"]));
}

TensorFiles tensor_files_from_js(const val& files) {
  return {list_from_js(files["inputs"], input_from_js),
          list_from_js(files["weights"], input_from_js),
          list_from_js(files["observed"], input_from_js)};
}

std::vector<NamedTensor> named_tensors_from_js(const val& list) {
  return list_from_js(
      list, [](const val& item) { return NamedTensor{name_of(item), tensor_from_js(item)}; });
}

Plan plan_from_js(const val& request) {
  return keeping(parse_plan(request["plan"].as<std::string>()), texts_from_js(request["keep"]));
}

InputRequest input_request(const val& options) {
  InputRequest request{.given = list_from_js(options["inputs"], input_from_js),
                       .recipes = texts_from_js(options["generate"]),
                       .seed = options["seed"].as<std::uint32_t>()};
  for (const val& entry : emscripten::vecFromJSArray<val>(options["dimensions"])) {
    request.extents[name_of(entry)] = static_cast<Index>(entry["size"].as<double>());
  }
  if (const val size = options["otherDimensions"]; !size.isUndefined()) {
    request.other_extents = static_cast<Index>(size.as<double>());
  }
  return request;
}

InspectedRun inspect_request(const val& options) {
  return {input_request(options), plan_from_js(options), options["asReference"].isTrue()};
}

Outcome<Study> study_from_js(const Source& source, const val& options) {
  return Study::open(source, input_request(options), measure_from_js(options));
}

std::optional<ReferenceRun> reference_run_from_js(const val& options) {
  const val run = options["referenceRun"];
  if (run.isUndefined()) {
    return std::nullopt;
  }
  const auto tensors = [](const val& list) { return list_from_js(list, tensor_from_js); };
  return ReferenceRun{list_from_js(run["outputs"], tensors),
                      list_from_js(run["witnesses"], tensors)};
}

CompareRequest compare_request(const val& options) {
  CompareRequest request{
      .plans = list_from_js(options["plans"], plan_from_js),
      .measure = measure_from_js(options),
      .observed = list_from_js(options["observed"], input_from_js),
      .causes = options["findCauses"].as<bool>() ? Causes::unusual : Causes::none,
      .measures_nodes = options["measureNodes"].as<bool>(),
      .warns_of_overflows = options["findOverflows"].as<bool>()};
  listen(request.on_progress, options["onProgress"]);
  listen(request.on_partial_report, options["onPartial"]);
  return request;
}

TuneRequest tune_request(const val& options) {
  TuneRequest request{.inputs = input_request(options),
                      .plan = plan_from_js(options),
                      .measure = measure_from_js(options),
                      .outputs = texts_from_js(options["outputs"]),
                      .suspects = texts_from_js(options["suspects"]),
                      .reference_run = reference_run_from_js(options),
                      .budget = options["budget"].as<std::uint32_t>()};
  listen(request.on_progress, options["onProgress"]);
  return request;
}

weight_formats::Request weight_formats_request(const val& options) {
  weight_formats::Request request{.inputs = input_request(options),
                                  .plan = plan_from_js(options),
                                  .measure = measure_from_js(options),
                                  .formats = texts_from_js(options["formats"]),
                                  .max_bytes = number_if_set(options["maxBytes"]),
                                  .outputs = texts_from_js(options["outputs"]),
                                  .budget = options["budget"].as<std::uint32_t>()};
  listen(request.on_progress, options["onProgress"]);
  return request;
}

SensitivityRequest sensitivity_request(const val& options) {
  SensitivityRequest request{.inputs = input_request(options),
                             .plan = plan_from_js(options),
                             .measure = measure_from_js(options),
                             .reference_run = reference_run_from_js(options)};
  if (const val by = options["by"]; by.isString()) {
    request.by = parse_ranked_by(by.as<std::string>());
  }
  if (const auto depth = number_if_set(options["depth"])) {
    request.depth = static_cast<Index>(*depth);
  }
  listen(request.on_progress, options["onProgress"]);
  return request;
}

ExtractRequest extract_request(const val& options) {
  return {.inputs = input_request(options),
          .plan = plan_from_js(options),
          .measure = measure_from_js(options),
          .outputs = texts_from_js(options["outputs"]),
          .nodes = texts_from_js(options["nodes"]),
          .keeps_tensors_whole = options["whole"].as<bool>()};
}

OnnxRequest onnx_request(const val& options) {
  OnnxRequest request{input_request(options), plan_from_js(options),
                      options["name"].as<std::string>(),
                      static_cast<std::uint64_t>(options["mostBytesInOneFile"].as<double>())};
  if (const val create = options["create"]; !create.isUndefined()) {
    request.create = [create](const std::string& name, std::uint64_t size) {
      return new_file_from_js(create(name, static_cast<double>(size)));
    };
  }
  return request;
}

}  // namespace ulpscope::bindings
