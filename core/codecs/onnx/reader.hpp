#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "codecs/file.hpp"
#include "codecs/model.hpp"

namespace ulpscope::onnx {

/// It calls `fail` on a damaged file. The result refers neither to the bytes nor to the files of
/// external data.
std::unique_ptr<Source> read(std::string_view bytes, std::span<const File> external_data);

/// The names that the file itself gives its nodes. There is no result unless it is an ONNX model.
std::optional<std::set<std::string>> node_names_of(const Source& source);

}  // namespace ulpscope::onnx
