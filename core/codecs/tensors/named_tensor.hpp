#pragma once

// Tensors as files of inputs hold them, before it is known which element type they should have.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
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
    /// Bytes of an unknown type, as NumPy saves most formats of 8 bits and fewer.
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

/// A part of a file that is no tensor, such as an array of strings. It matters only if it is used.
struct Unreadable {
  std::string name;
  Diagnostic reason;
};

struct TensorFile {
  std::vector<NamedTensor> tensors;
  std::vector<Unreadable> unreadable;
  /// What the reader had to decide for itself.
  Diagnostics notes;
  /// Whether the tensors come in the order in which they were saved.
  bool keeps_order = true;

  /// Adds what `read` gives under this name. If its type is not supported, it is unreadable.
  void add(std::string_view name, const std::function<NamedTensor()>& read);
};

/// From the headings of a table, the name of the tensor to which each column belongs.
using ColumnNamer = std::function<std::vector<std::string>(const std::vector<std::string>&)>;

inline constexpr std::string_view labels_name = "labels";

/// Whether it is "label" or "labels", in any letter case.
bool names_labels(std::string_view name);

/// The tensor in this element type. It calls `fail` on words of another type, and on numbers that
/// an integer or bool type does not hold exactly. A float type raises `flags` as it rounds.
Tensor in_type(const NamedTensor& tensor, const ElementType& type, Flags& flags);

}  // namespace ulpscope
