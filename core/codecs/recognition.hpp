#pragma once

// What a file is, by its content and never by its name.

#include <cstdint>
#include <string_view>

#include "codecs/file.hpp"

namespace ulpscope {

enum class FileFormat : std::uint8_t {
  artifact,
  stablehlo,
  tokens,
  formula,
  onnx,
  npy,
  npz,
  safetensors,
  onnx_tensor,
  json_tensors,
  table,
  /// Text that is none of the above.
  text,
  other,
};

struct Recognition {
  FileFormat format;
  /// It follows "the file is", as in "a PyTorch checkpoint".
  std::string_view description;
  /// What to do with a file that people often take for one that ulpscope reads.
  std::string_view advice;

  [[nodiscard]] bool is_model() const { return format <= FileFormat::onnx; }
  [[nodiscard]] bool is_tensors() const { return !is_model() && format <= FileFormat::table; }
  [[nodiscard]] bool is_text() const {
    return format < FileFormat::onnx ||
           (format >= FileFormat::json_tensors && format <= FileFormat::text);
  }
};

/// It reads no more than it must, so a damaged file is still known for what it was.
Recognition recognise(Contents contents);

/// Editors do not show a byte-order mark, so columns must not count it.
std::string_view without_byte_order_mark(std::string_view bytes);

}  // namespace ulpscope
