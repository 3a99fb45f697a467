// Files without what does not affect the results.

#include "codecs/stripping.hpp"

#include <emscripten/bind.h>

#include "analysis/stops.hpp"
#include "inputs.hpp"
#include "tasks/strip.hpp"

namespace ulpscope::bindings {
namespace {

val strip_model_files(const val& files, bool keeps_samples) {
  std::vector<File> data;
  for (const val& file : emscripten::vecFromJSArray<val>(files["companions"])) {
    data.push_back(file_from_js(file));
  }
  const auto stripped = outcome_of([&]() -> Outcome<StrippedModel> {
    return strip_model(bytes_from_js(files["bytes"]), data, keeps_samples);
  });
  return outcome(stripped, [](const StrippedModel& model) {
    return object({{"bytes", bytes_to_js(model.bytes)}, {"data", array(model.data, bytes_to_js)}});
  });
}

val strip_tensor_files(const Source& source, const val& files) {
  const TensorFiles given{inputs_from_js(files["inputs"]), inputs_from_js(files["weights"]),
                          inputs_from_js(files["observed"])};
  const auto describe = [](const GivenInput& input) {
    const auto& file = std::get<File>(input.content);
    return object({{"path", file.path}, {"bytes", bytes_to_js(file.bytes)}});
  };
  return outcome(strip_tensors(source, given), [&](const StrippedTensors& stripped) {
    return object({{"inputs", array(stripped.files.inputs, describe)},
                   {"weights", array(stripped.files.weights, describe)},
                   {"observed", array(stripped.files.observed, describe)},
                   {"givesInputs", stripped.gives_inputs},
                   {"hadStrayTensor", stripped.had_stray_tensor}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(stripping) {
  emscripten::function("stripModel", exposed<strip_model_files>);
  emscripten::function("stripTensors", exposed<strip_tensor_files>);
}

}  // namespace ulpscope::bindings
