#pragma once

// ONNX's `TensorProto`, with its data wherever it may lie.

#include <expected>
#include <string>
#include <string_view>

#include "codecs/onnx/external_data.hpp"
#include "graph/diagnostic.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::onnx {

/// By its number in `TensorProto.DataType`. It calls `fail` on strings, complex numbers and such.
ElementType element_type(Index data_type);

/// The inverse.
Index data_type_of(const ElementType& type);

/// Of the raw data, in which narrow words are packed.
std::size_t byte_size(const TensorType& type);

/// A fault is kept, and matters only if the tensor is used.
struct StoredTensor {
  std::string name;
  std::expected<Tensor, Diagnostic> value;
  /// Its doc string and metadata, in wire format.
  std::string notes;

  /// The value, or else a `fail`.
  [[nodiscard]] const Tensor& get() const;
};

/// It calls `fail` only where the message itself is damaged.
StoredTensor read_tensor(std::string_view message, ExternalData& external);

}  // namespace ulpscope::onnx
