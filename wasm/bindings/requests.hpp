#pragma once

// The requests of wasm/api/core.d.ts, as the core takes them.

#include "host_files.hpp"
#include "tasks/results/results.hpp"
#include "values.hpp"

namespace ulpscope::bindings {

using TextPairs = std::vector<std::pair<std::string, std::string>>;

std::vector<std::string> texts_from_js(const val& list);
TextPairs pairs_from_js(const val& list);
std::vector<File> files_from_js(const val& list);
std::shared_ptr<Source> model_from_js(const val& files);
TensorFiles tensor_files_from_js(const val& files);
std::vector<NamedTensor> named_tensors_from_js(const val& list);
Plan plan_from_js(const val& request);

InputRequest input_request(const val& options);
InspectedRun inspect_request(const val& options);
Outcome<Study> study_from_js(const Source& source, const val& options);
std::optional<ReferenceRun> reference_run_from_js(const val& options);
/// It has no inputs, which are the study's.
CompareRequest compare_request(const val& options);
TuneRequest tune_request(const val& options);
weight_formats::Request weight_formats_request(const val& options);
SensitivityRequest sensitivity_request(const val& options);
ExtractRequest extract_request(const val& options);
OnnxRequest onnx_request(const val& options);

}  // namespace ulpscope::bindings
