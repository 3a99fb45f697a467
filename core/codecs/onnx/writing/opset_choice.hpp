#pragma once

// Which opset a model is written in: its own, unless something in it needs a later one.

#include <optional>
#include <string_view>

#include "codecs/onnx/outline.hpp"
#include "codecs/onnx/schemas.hpp"

namespace ulpscope::onnx {

class OpsetChoice {
 public:
  OpsetChoice(const FileModel& model, const Outline& outline);

  [[nodiscard]] Index current() const { return current_; }
  /// Takes the latest that was asked for. If that is a change, what was drafted must be done again.
  bool raise();

  /// It calls `fail` if a node cannot be written in so late an opset. `what` needs it.
  void require(Index opset, std::string_view what);
  /// The same for tensors of this type.
  void require_type(const ElementType& type);

  /// Whether the operator takes this format in place of float32. For bfloat16, which most of them
  /// gained late, that asks for a later opset if the model can have it.
  bool allows(std::string_view op_type, const Format& format);

 private:
  void survey(const Block& block, const Origins& origins);

  Index current_;
  Index wanted_ = 0;
  Index ceiling_ = newest_opset;
  const Origin* lowest_ = nullptr;
};

}  // namespace ulpscope::onnx
