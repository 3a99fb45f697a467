#pragma once

// From a model to the bytes of its files. A tensor's size follows from its type, so every length
// is known before any weight is made, and nothing is held or written twice.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "codecs/onnx/writing/document.hpp"

namespace ulpscope::onnx {

/// Bytes, of which those of tensors are yet to be made.
class ByteRope {
 public:
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void append(std::string_view bytes);
  void append(const TensorStream& tensor);
  /// As a field of this message.
  void nest(std::uint64_t number, const ByteRope& message);

  /// In order, and in pieces of a useful size.
  void pour(const std::function<void(std::string_view)>& sink) const;

 private:
  std::vector<std::variant<std::string, TensorStream>> parts_;
  std::uint64_t size_ = 0;
};

struct SerialisedModel {
  ByteRope model;
  /// It is empty if the model holds all its weights.
  ByteRope external_data;
};

/// If one file would be larger than `most_bytes`, the weights go into a file at `location`.
SerialisedModel serialise(const NewModel& model, std::uint64_t most_bytes,
                          const std::string& location);

}  // namespace ulpscope::onnx
