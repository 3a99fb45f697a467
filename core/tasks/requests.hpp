#pragma once

// The one form in which requests reach the core: plain data of the host's language, with the keys
// that wasm/api/core.d.ts lists. A binding wraps any such value, and knows no request.

#include <concepts>
#include <limits>

#include "codecs/files.hpp"
#include "codecs/onnx/external_data.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tasks/results/results.hpp"

namespace ulpscope::requests {

template <class Value>
concept HostValue = requires(const Value& value, const results::Tree& news) {
  /// A key that is absent gives a value that is not set, and that has no items.
  { value["key"] } -> std::same_as<Value>;
  { value.is_set() } -> std::same_as<bool>;
  { value.items() } -> std::same_as<std::vector<Value>>;
  { value.flag() } -> std::same_as<bool>;
  /// NaN for what is no number.
  { value.number() } -> std::same_as<double>;
  { value.string() } -> std::same_as<std::string>;
  { value.tensor() } -> std::same_as<Tensor>;
  { value.file() } -> std::same_as<File>;
  /// Calls a listener, and gives whether the work is to go on.
  { value.tell(news) } -> std::same_as<bool>;
  /// Calls what makes a file of this name and size.
  { value.create(std::string{}, std::uint64_t{}) } -> std::same_as<NewFile>;
};

/// Ends work that a listener no longer wants.
struct Stopped {};

using TextPairs = std::vector<std::pair<std::string, std::string>>;

Index natural(const HostValue auto& value, std::string_view name, Index most) {
  const double number = value.number();
  const bool is_in_range = number >= 0 && number <= static_cast<double>(most);
  if (!is_in_range || std::trunc(number) != number) {
    throw ArgumentError{text(name, " must be a whole number from 0 to ", most)};
  }
  return static_cast<Index>(number);
}

inline constexpr Index largest_count = std::numeric_limits<std::uint32_t>::max();
inline constexpr Index largest_extent = Index{1} << 28;

Index count_or(Index usual, const HostValue auto& value, std::string_view name,
               Index most = largest_count) {
  return value.is_set() ? natural(value, name, most) : usual;
}

std::optional<double> limit(const HostValue auto& value, std::string_view name, int least,
                            std::optional<int> most = {}) {
  if (!value.is_set()) {
    return std::nullopt;
  }
  const double number = value.number();
  if (!(number >= least) || (most && number > *most)) {
    throw ArgumentError{
        text(name, " must be a number from ", least, most ? text(" to ", *most) : " up")};
  }
  return number;
}

std::string name_of(const HostValue auto& item) {
  return item["name"].is_set() ? item["name"].string() : "";
}

std::vector<std::string> texts(const HostValue auto& list) {
  return mapped(list.items(), [](const auto& item) { return item.string(); });
}

TextPairs text_pairs(const HostValue auto& list) {
  return mapped(list.items(), [](const auto& pair) {
    const std::vector<std::string> both = texts(pair);
    return std::pair{both.at(0), both.at(1)};
  });
}

std::vector<File> files(const HostValue auto& list) {
  return mapped(list.items(), [](const auto& item) { return item.file(); });
}

std::shared_ptr<Source> model(const HostValue auto& given) {
  return read_model(given["model"].file(), files(given["companions"]));
}

onnx::RealPaths real_paths(const HostValue auto& given) {
  return {texts(given["data"]), texts(given["folder"]), texts(given["model"])};
}

std::vector<NamedTensor> named_tensors(const HostValue auto& list) {
  return mapped(list.items(),
                [](const auto& item) { return NamedTensor{name_of(item), item.tensor()}; });
}

std::vector<GivenInput> given_inputs(const HostValue auto& list) {
  return mapped(list.items(), [](const auto& item) {
    if (item["tensors"].is_set()) {
      return GivenInput{TensorGroup{item["path"].string(), named_tensors(item["tensors"])}};
    }
    return item["bytes"].is_set() ? GivenInput{item.file(), name_of(item)}
                                  : GivenInput{item.tensor(), name_of(item)};
  });
}

TensorFiles tensor_files(const HostValue auto& given) {
  return {given_inputs(given["inputs"]), given_inputs(given["weights"]),
          given_inputs(given["observed"])};
}

Plan plan(const HostValue auto& options) {
  return keeping(parse_plan(options["plan"].string()), texts(options["keep"]));
}

Measure measure(const HostValue auto& options) {
  Measure result{
      .max_error = limit(options["maxError"], "the error limit", 0),
      .task_limits = {
          .max_kl = limit(options["maxKl"], "the limit on the KL divergence", 0),
          .min_agreement = limit(options["minAgreement"], "the limit on the agreement", 0, 1),
          .min_cosine = limit(options["minCosine"], "the limit on the cosine similarity", -1, 1)}};
  if (const auto given = options["reference"]; given.is_set()) {
    result.reference = plan(given);
  }
  for (const auto& [name, kind] : text_pairs(options["outputKinds"])) {
    result.output_kinds.emplace_back(name, parse_output_kind(kind));
  }
  if (const auto given = options["referenceModel"]; given.is_set()) {
    result.reference_model = model(given);
  }
  return result;
}

/// Work that takes no answer from its listener is stopped by an exception.
template <class Answer, class News>
void listen(std::function<Answer(const News&)>& slot, const HostValue auto& listener) {
  if (!listener.is_set()) {
    return;
  }
  slot = [listener](const News& news) {
    const bool goes_on = listener.tell(results::tree_of(news));
    if constexpr (std::same_as<Answer, bool>) {
      return goes_on;
    } else if (!goes_on) {
      throw Stopped{};
    }
  };
}

InputRequest inputs(const HostValue auto& options) {
  InputRequest request{
      .given = given_inputs(options["inputs"]),
      .recipes = texts(options["generate"]),
      .seed = static_cast<std::uint64_t>(count_or(0, options["seed"], "the seed"))};
  for (const auto& entry : options["dimensions"].items()) {
    const std::string name = name_of(entry);
    request.extents[name] = natural(entry["size"], "the size of " + name, largest_extent);
  }
  if (const auto size = options["otherDimensions"]; size.is_set()) {
    request.other_extents = natural(size, "otherDimensions", largest_extent);
  }
  return request;
}

formula::Settings parameters(const HostValue auto& options) {
  return {std::from_range, text_pairs(options["parameters"])};
}

CheckRequest checking(const HostValue auto& options) {
  return {inputs(options), parameters(options), plan(options)};
}

InspectedRun inspection(const HostValue auto& options) {
  return {inputs(options), plan(options), options["asReference"].flag()};
}

std::optional<ReferenceRun> reference_run(const HostValue auto& options) {
  const auto run = options["referenceRun"];
  if (!run.is_set()) {
    return std::nullopt;
  }
  const auto tensors = [](const auto& list) {
    return mapped(list.items(), [](const auto& item) { return item.tensor(); });
  };
  return ReferenceRun{mapped(run["outputs"].items(), tensors),
                      mapped(run["witnesses"].items(), tensors)};
}

/// It has no inputs, which are a study's.
CompareRequest comparison(const HostValue auto& options) {
  CompareRequest request{
      .plans = mapped(options["plans"].items(), [](const auto& item) { return plan(item); }),
      .measure = measure(options),
      .observed = given_inputs(options["observed"]),
      .causes = options["findCauses"].flag() ? Causes::unusual : Causes::none,
      .measures_nodes = options["measureNodes"].flag(),
      .keeps_measured_nodes = options["keepMeasured"].flag(),
      .warns_of_overflows = options["findOverflows"].flag()};
  listen(request.on_progress, options["onProgress"]);
  listen(request.on_partial_report, options["onPartial"]);
  return request;
}

std::vector<PlanDistance> plan_distances(const HostValue auto& list) {
  return mapped(list.items(), [](const auto& item) {
    return PlanDistance{name_of(item), item["distance"].number(), item["relativeError"].number()};
  });
}

TuneRequest tuning(const HostValue auto& options) {
  TuneRequest request{.inputs = inputs(options),
                      .plan = plan(options),
                      .measure = measure(options),
                      .outputs = texts(options["outputs"]),
                      .suspects = texts(options["suspects"]),
                      .reference_run = reference_run(options),
                      .budget = count_or(default_budget, options["budget"], "the budget")};
  listen(request.on_progress, options["onProgress"]);
  return request;
}

weight_formats::Request weight_tuning(const HostValue auto& options) {
  weight_formats::Request request{
      .inputs = inputs(options),
      .plan = plan(options),
      .measure = measure(options),
      .formats = texts(options["formats"]),
      .max_bytes = limit(options["maxBytes"], "the size", 0),
      .outputs = texts(options["outputs"]),
      .budget = count_or(default_budget, options["budget"], "the budget")};
  listen(request.on_progress, options["onProgress"]);
  return request;
}

SensitivityRequest sensitivity(const HostValue auto& options) {
  SensitivityRequest request{.inputs = inputs(options),
                             .plan = plan(options),
                             .measure = measure(options),
                             .reference_run = reference_run(options)};
  if (const auto by = options["by"]; by.is_set()) {
    request.by = parse_ranked_by(by.string());
  }
  if (const auto depth = options["depth"]; depth.is_set()) {
    request.depth = natural(depth, "the depth", largest_count);
  }
  listen(request.on_progress, options["onProgress"]);
  return request;
}

ExtractRequest extraction(const HostValue auto& options) {
  return {.inputs = inputs(options),
          .plan = plan(options),
          .measure = measure(options),
          .outputs = texts(options["outputs"]),
          .nodes = texts(options["nodes"]),
          .keeps_tensors_whole = options["whole"].flag()};
}

OnnxRequest onnx_file(const HostValue auto& options) {
  constexpr Index usual_bytes = Index{1} << 28;
  // Protocol Buffers allow no message of 2 GiB.
  constexpr Index most_bytes = std::numeric_limits<std::int32_t>::max();
  const Index bytes =
      count_or(usual_bytes, options["mostBytesInOneFile"], "mostBytesInOneFile", most_bytes);
  OnnxRequest request{inputs(options), plan(options), options["name"].string(),
                      static_cast<std::uint64_t>(bytes)};
  if (const auto maker = options["create"]; maker.is_set()) {
    request.create = [maker](const std::string& name, std::uint64_t size) {
      return maker.create(name, size);
    };
  }
  return request;
}

}  // namespace ulpscope::requests
