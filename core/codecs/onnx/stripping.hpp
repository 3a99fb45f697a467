#pragma once

#include "codecs/stripping.hpp"

namespace ulpscope::onnx {

/// Writes the file again with only the fields that the reader uses. It calls `fail` on a damaged
/// file.
StrippedModel strip(std::string_view bytes, std::span<const File> data);

/// The same for a file of one `TensorProto`.
std::string strip_tensor(std::string_view message);

}  // namespace ulpscope::onnx
