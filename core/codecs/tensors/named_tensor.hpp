#pragma once

// Tensors as files of inputs hold them, before it is known which element type they should have.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/diagnostic.hpp"
#include "number/flags.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// Numbers that are still text, so that they can be rounded once to whatever type is wanted.
struct Decimals {
  Shape shape;
  /// Each element ends with a line feed.
  std::string lines;
};

struct NamedTensor {
  enum class Form : std::uint8_t {
    /// Exact words, which must have the type that is wanted.
    words,
    /// Values, which are rounded to the type that is wanted.
    numbers,
    /// Numbers in rows and columns, which may stand for a tensor of another rank.
    table,
    /// Words whose size alone is known, as NumPy saves bfloat16.
    untyped_words,
  };

  /// Empty in a file that lists its tensors, or holds just one.
  std::string name;
  std::variant<Tensor, Decimals> content;
  Form form = Form::numbers;

  [[nodiscard]] const Shape& shape() const;
  /// The type in the file. Text counts as float64.
  [[nodiscard]] ElementType own_type() const;
};

struct TensorFile {
  std::vector<NamedTensor> tensors;
  /// What the reader had to decide for itself.
  Diagnostics notes;
};

/// The tensor in this element type. It calls `fail` on words of another type, and on numbers that
/// an integer or bool type does not hold exactly. A float type raises `flags` as it rounds.
Tensor in_type(const NamedTensor& tensor, const ElementType& type, Flags& flags);

}  // namespace ulpscope
