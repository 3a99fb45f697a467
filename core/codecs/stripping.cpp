#include "codecs/stripping.hpp"

#include "codecs/artifact/stripping.hpp"
#include "codecs/onnx/stripping.hpp"
#include "codecs/recognition.hpp"
#include "codecs/stablehlo/stripping.hpp"

namespace ulpscope {

StrippedModel strip_model(std::string_view bytes, std::span<const File> data, bool keeps_samples) {
  const FileFormat format = recognise(bytes).format;
  if (format == FileFormat::onnx) {
    return onnx::strip(bytes, data);
  }
  const std::string_view content = without_byte_order_mark(bytes);
  StrippedModel stripped{.data = std::vector<std::string>(data.size())};
  if (format == FileFormat::stablehlo) {
    stripped.bytes = stablehlo::strip(content);
  } else if (format == FileFormat::artifact) {
    stripped.bytes = artifact::strip(content, keeps_samples);
  } else {
    stripped.bytes = content;
  }
  return stripped;
}

}  // namespace ulpscope
