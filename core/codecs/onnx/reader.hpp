#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "codecs/file.hpp"
#include "codecs/model.hpp"
#include "codecs/onnx/outline.hpp"

namespace ulpscope::onnx {

/// It calls `fail` on a damaged file. The result refers neither to the bytes nor to the files of
/// external data.
std::unique_ptr<Source> read(std::string_view bytes, std::span<const File> external_data);

struct ParsedFile {
  const FileModel& model;
  const Outline& outline;
};

/// It lasts as long as the source. There is none unless that is an ONNX model.
std::optional<ParsedFile> parsed_file_of(const Source& source);

/// By origin. They last as long as the source. It gives null unless that is an ONNX model.
const std::vector<Place>* places_of(const Source& source);

}  // namespace ulpscope::onnx
