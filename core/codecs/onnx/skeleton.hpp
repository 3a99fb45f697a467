#pragma once

// A large ONNX file without the data of its tensors.

#include <string>
#include <string_view>

#include "codecs/file.hpp"

namespace ulpscope::onnx {

/// The location of external data that stands for the model's own file.
inline constexpr std::string_view own_location = "(the model itself)";

/// The same model, whose larger tensors have their data at `own_location`. That data is never read.
/// The contents have a source. It calls `fail` on a damaged file.
std::string skeleton_of(Contents contents);

}  // namespace ulpscope::onnx
