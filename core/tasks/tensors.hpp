#pragma once

// What can be asked of a tensor or a type alone.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/file.hpp"
#include "codecs/tensors/named_tensor.hpp"

namespace ulpscope {

// A line to an element, which crosses a binding far quicker than a list.
std::string word_lines(const Tensor& tensor);
std::string decimal_lines(const Tensor& tensor, bool exact);

/// Numbers that a file holds as text become float64.
Tensor in_own_type(const NamedTensor& named);

/// A file's tensors, to be told without their values.
struct TensorList {
  struct Entry {
    std::string name;
    Shape shape;
  };
  std::vector<Entry> tensors;
};

Outcome<TensorList> list_tensors(const File& file);

struct CastTensor {
  Tensor tensor;
  Flags flags;
};

/// It throws `ArgumentError` unless the direction is one of `rounding_names`.
CastTensor cast_tensor(const Tensor& tensor, const ElementType& type, std::string_view direction);

std::optional<Format> format_of(const ElementType& type);

struct FormatRange {
  Format format;
  Tensor largest;
  Tensor smallest_normal;
  Tensor smallest_subnormal;
};

/// It throws `ArgumentError` unless the type is a float.
FormatRange format_range(const ElementType& type);

}  // namespace ulpscope
