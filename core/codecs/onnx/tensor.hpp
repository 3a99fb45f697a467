#pragma once

// ONNX's `TensorProto`, with its data wherever it may lie.

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"
#include "graph/diagnostic.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::onnx {

/// By its number in `TensorProto.DataType`. It calls `fail` on strings, complex numbers and such.
ElementType element_type(Index data_type);

/// The files that came with a model, and a record of those that it asks for.
class ExternalData {
 public:
  explicit ExternalData(std::span<const File> files = {}) : files_{files} {}

  /// It calls `fail` on a file that is missing, and on a path that leaves the model's folder.
  std::string_view open(const std::string& location);

  /// Each safe path once, found or not.
  [[nodiscard]] const std::vector<std::string>& wanted() const { return wanted_; }

 private:
  std::span<const File> files_;
  std::vector<std::string> wanted_;
};

/// A fault is kept, and matters only if the tensor is used.
struct StoredTensor {
  std::string name;
  std::expected<Tensor, Diagnostic> value;

  /// The value, or else a `fail`.
  [[nodiscard]] const Tensor& get() const;
};

/// It calls `fail` only where the message itself is damaged.
StoredTensor read_tensor(std::string_view message, ExternalData& external);

}  // namespace ulpscope::onnx
