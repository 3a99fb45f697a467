#pragma once

// Tensors as MLIR writes them: `dense<...> : type` and `dense_resource<name> : type`.

#include <optional>
#include <string>

#include "codecs/stablehlo/syntax.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::stablehlo {

struct Literal {
  TensorType type;
  /// Absent for a resource that the file does not hold.
  std::optional<Tensor> value;
};

/// The scanner holds the literal and nothing else.
Literal read_literal(Scanner scanner, const syntax::Module& module);

/// It reads back as the same words.
std::string write_literal(const Literal& literal);

}  // namespace ulpscope::stablehlo
