#pragma once

// Single elements from text, and tensors as lines of it.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// Decimal digits, or hexadecimal ones after "0x", that fit the type.
std::optional<Word> parse_word(const ElementType& type, std::string_view text);

/// A decimal, rounded once to a float type. Other types take the whole numbers in their range.
std::optional<Word> parse_number(const ElementType& type, std::string_view text);

using ElementParser = std::optional<Word> (*)(const ElementType&, std::string_view);
using ElementPrinter = std::function<std::string(const ElementType&, const Word&)>;

/// Each line ends in "\n" and holds one element. It throws `ArgumentError` on any other text.
Tensor tensor_from_lines(const TensorType& type, std::string_view lines, ElementParser parse);

std::string lines_of(const Tensor& tensor, const ElementPrinter& print);

}  // namespace ulpscope
