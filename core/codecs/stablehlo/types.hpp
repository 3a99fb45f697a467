#pragma once

// Types as MLIR spells them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/stablehlo/scanner.hpp"
#include "tensor/shape.hpp"

namespace ulpscope::stablehlo {

/// A type as it stands in the text.
struct Type {
  std::string_view text;
  TensorType tensor;
  /// What it is, such as "complex numbers", if ulpscope has nothing like it.
  std::string_view lacking;

  [[nodiscard]] bool is_supported() const { return lacking.empty(); }
};

using Types = std::vector<Type>;

Type read_type(Scanner& scanner);

/// One type, or any number in parentheses.
Types read_result_types(Scanner& scanner);

/// It calls `fail` on one that StableHLO lacks.
void require_element_type(const ElementType& element);

/// "f32". It requires the element type first.
std::string write_element(const ElementType& element);

/// The type that is written so, if StableHLO's tensors have it.
std::optional<ElementType> element_named(std::string_view name);

/// "tensor<2x3xf32>". It requires the element type first.
std::string write_type(const TensorType& type);

}  // namespace ulpscope::stablehlo
