#include "inputs.hpp"

#include <emscripten/bind.h>

#include <array>

#include "codecs/files.hpp"
#include "codecs/recognition.hpp"
#include "codecs/tensors/writer.hpp"

namespace ulpscope::bindings {
namespace {

std::string name_of(const val& item) {
  return item["name"].isString() ? item["name"].as<std::string>() : "";
}

val source_name(InputSource source) {
  constexpr std::array names{"given", "stored", "random", "mixed"};
  return to_js(names[std::to_underlying(source)]);
}

val recognise_file(const val& array) {
  const Recognition found = recognise(bytes_from_js(array));
  const char* const kind = found.is_model() ? "model" : (found.is_tensors() ? "tensors" : "other");
  return object({{"kind", kind},
                 {"isText", found.is_text()},
                 {"description", found.description},
                 {"advice", text_or_null(text(found.advice))}});
}

val read_tensor_file(const val& file) {
  const auto convert = [](const NamedTensor& named) {
    Flags ignored = Flags::none;
    const Tensor* const stored = std::get_if<Tensor>(&named.content);
    val tensor = to_js(stored != nullptr ? *stored : in_type(named, named.own_type(), ignored));
    if (!named.name.empty()) {
      tensor.set("name", named.name);
    }
    return tensor;
  };
  return outcome(read_tensors(file_from_js(file)), [&](const TensorFile& contents) {
    return object({{"tensors", array(contents.tensors, convert)}});
  });
}

val write(const val& list, const std::string& format) {
  std::vector<NamedTensor> tensors;
  for (const val& tensor : emscripten::vecFromJSArray<val>(list)) {
    tensors.push_back({name_of(tensor), tensor_from_js(tensor)});
  }
  return bytes_to_js(write_tensors(std::move(tensors), format));
}

}  // namespace

File file_from_js(const val& file) {
  return {file["path"].as<std::string>(), bytes_from_js(file["bytes"])};
}

std::vector<GivenInput> inputs_from_js(const val& list) {
  std::vector<GivenInput> given;
  for (const val& input : emscripten::vecFromJSArray<val>(list)) {
    if (input["bytes"].isUndefined()) {
      given.push_back({tensor_from_js(input), name_of(input)});
    } else {
      given.push_back({file_from_js(input), name_of(input)});
    }
  }
  return given;
}

InputRequest input_request(const val& options) {
  InputRequest request{.given = inputs_from_js(options["inputs"]),
                       .recipes = emscripten::vecFromJSArray<std::string>(options["generate"]),
                       .seed = options["seed"].as<std::uint32_t>()};
  for (const val& entry : emscripten::vecFromJSArray<val>(options["dimensions"])) {
    request.extents[name_of(entry)] = static_cast<Index>(entry["size"].as<double>());
  }
  return request;
}

val with_input_report(const InputReport& report, std::initializer_list<Property> properties) {
  const auto describe_input = [](const InputUse& input) {
    return object({{"name", input.name},
                   {"typeName", to_text(input.type.element)},
                   {"shape", input.type.shape},
                   {"source", source_name(input.source)},
                   {"detail", text_or_null(input.detail)}});
  };
  const auto describe_extent = [](const auto& extent) {
    return object({{"name", extent.first}, {"size", extent.second}});
  };
  val result = object(properties);
  result.set("inputSource", source_name(report.source));
  result.set("inputs", array(report.inputs, describe_input));
  result.set("samples", to_js(report.sample_count));
  result.set("dimensions", array(report.extents, describe_extent));
  result.set("diagnostics", to_js(report.notes));
  return result;
}

EMSCRIPTEN_BINDINGS(inputs) {
  emscripten::function("recognise", exposed<recognise_file>);
  emscripten::function("readTensors", exposed<read_tensor_file>);
  emscripten::function("writeTensors", exposed<write>);
}

}  // namespace ulpscope::bindings
