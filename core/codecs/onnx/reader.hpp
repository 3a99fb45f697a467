#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "codecs/file.hpp"
#include "codecs/model.hpp"

namespace ulpscope::onnx {

/// It calls `fail` on a damaged file. The result refers neither to the bytes nor to the files of
/// external data.
std::unique_ptr<Source> read(std::string_view bytes, std::span<const File> external_data);

}  // namespace ulpscope::onnx
