#include "tasks/tensors.hpp"

#include "codecs/element_text.hpp"
#include "codecs/files.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {

std::string word_lines(const Tensor& tensor) {
  return lines_of(tensor, [](const ElementType& type, const Word& word) {
    return word.hexadecimal(type.width());
  });
}

std::string decimal_lines(const Tensor& tensor, bool exact) {
  return lines_of(tensor, [&](const ElementType& type, const Word& word) {
    return to_decimal(type, word, exact);
  });
}

Tensor in_own_type(const NamedTensor& named) {
  Flags ignored = Flags::none;
  const Tensor* const stored = std::get_if<Tensor>(&named.content);
  return stored != nullptr ? *stored : in_type(named, named.own_type(), ignored);
}

Outcome<TensorList> list_tensors(const File& file) {
  return read_tensors(file).transform([](const TensorFile& contents) {
    return TensorList{mapped(contents.tensors, [](const NamedTensor& named) {
      return TensorList::Entry{named.name, named.shape()};
    })};
  });
}

CastTensor cast_tensor(const Tensor& tensor, const ElementType& type, std::string_view direction) {
  const auto rounding = find_rounding(direction);
  if (!rounding) {
    throw ArgumentError{text("the rounding is ",
                             listed({rounding_names.begin(), rounding_names.end()}, "or"), ", not ",
                             in_quotes(direction))};
  }
  Arithmetic arithmetic;
  return {arithmetic.cast(tensor, type, *rounding), arithmetic.flags()};
}

std::optional<Format> format_of(const ElementType& type) {
  return type.is_float() ? std::optional{type.format()} : std::nullopt;
}

FormatRange format_range(const ElementType& type) {
  if (!type.is_float()) {
    throw ArgumentError{text("a range is that of a float format, and not of ", type)};
  }
  const Format& format = type.format();
  return {format, Tensor::scalar(type, format.largest()),
          Tensor::scalar(type, Word{}.with_bit(format.fraction_bits)),
          Tensor::scalar(type, Word{1})};
}

}  // namespace ulpscope
