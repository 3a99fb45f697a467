#pragma once

// Reading a file of whatever kind, as codecs/recognition.hpp finds it to be.

#include <memory>
#include <span>
#include <string_view>

#include "codecs/file.hpp"
#include "codecs/model.hpp"
#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

/// Any bytes give a source, whose model may be invalid. It refers to no bytes in memory, but shares
/// the `ByteSource` of a large file. The companions may hold an ONNX model's external data, or
/// weights that an artifact lacks.
std::unique_ptr<Source> read_model(Contents contents, std::span<const File> companions = {});

/// Every diagnostic names the file. One in which nothing is readable is refused.
Outcome<TensorFile> read_tensors(const File& file, const ColumnNamer& name_columns = {});

}  // namespace ulpscope
