#include "codecs/tensors/named_tensor.hpp"

#include "number/decimal.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

/// It holds every integer of up to 64 bits and every float64 exactly.
constexpr Format wide = formats::float128;

[[noreturn]] void refuse_element(std::size_t index, std::string_view value,
                                 const ElementType& type) {
  fail(error(codes::argument_mismatch, "element ", index, " is ", value, ", which ", type,
             " does not hold")
           .expecting(type.is_bool() ? "0 or 1" : text("a whole number in the range of ", type),
                      value));
}

std::optional<Word> as_whole_number(const Rounded& value, const ElementType& type) {
  const Word word = cast_exactly(wide, type, value.word, Rounding::nearest_even).word;
  const Word back = cast_exactly(type, wide, word, Rounding::nearest_even).word;
  const bool is_exact =
      value.flags == Flags::none && std::is_eq(compare_exactly(wide, back, value.word));
  return is_exact ? std::optional{word} : std::nullopt;
}

Tensor from_decimals(const Decimals& decimals, const ElementType& type, Flags& flags) {
  TensorBuffer buffer{type, decimals.shape};
  std::string_view rest = decimals.lines;
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const Format& format = type.is_float() ? type.format() : wide;
    const Rounded value = parse_decimal(format, line, Rounding::nearest_even).value();
    const auto word = type.is_float() ? value.word : as_whole_number(value, type);
    if (!word) {
      refuse_element(i, line, type);
    }
    flags |= value.flags;
    buffer.set(i, *word);
  }
  return std::move(buffer).finish();
}

Tensor to_whole_numbers(const Tensor& numbers, const ElementType& type) {
  const ElementType& from = numbers.element_type();
  TensorBuffer buffer{type, numbers.shape()};
  ElementReader elements{numbers};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const Word number = elements.next_word();
    const auto word =
        as_whole_number(cast_exactly(from, wide, number, Rounding::nearest_even), type);
    if (!word) {
      refuse_element(i, to_decimal(from, number), type);
    }
    buffer.set(i, *word);
  }
  return std::move(buffer).finish();
}

}  // namespace

const Shape& NamedTensor::shape() const {
  const Tensor* const tensor = std::get_if<Tensor>(&content);
  return tensor != nullptr ? tensor->shape() : std::get<Decimals>(content).shape;
}

ElementType NamedTensor::own_type() const {
  const Tensor* const tensor = std::get_if<Tensor>(&content);
  return tensor != nullptr ? tensor->element_type() : formats::float64;
}

Tensor in_type(const NamedTensor& tensor, const ElementType& type, Flags& flags) {
  if (type.is_described()) {
    fail(error(codes::unsupported_type, "the type ", type, " has no values here"));
  }
  if (const auto* const decimals = std::get_if<Decimals>(&tensor.content)) {
    return from_decimals(*decimals, type, flags);
  }
  const auto& stored = std::get<Tensor>(tensor.content);
  const ElementType& own = stored.element_type();
  if (tensor.form == NamedTensor::Form::untyped_words) {
    if (own.width() != type.width() || !type.is_float()) {
      fail(error(codes::argument_mismatch, "it holds ", own.width(),
                 "-bit words of a type that NumPy does not name, and they cannot be ", type)
               .with_fix("convert the array with astype(np.float32) before saving it"));
    }
    return stored.reinterpreted(type);
  }
  if (own == type) {
    return stored;
  }
  if (tensor.form == NamedTensor::Form::words) {
    fail(error(codes::argument_mismatch, "it holds words of ", own, ", and not of ", type)
             .expecting(type, own)
             .with_fix(text("give words of ", type, ", or give numbers, which are rounded")));
  }
  if (!type.is_float()) {
    return to_whole_numbers(stored, type);
  }
  Arithmetic arithmetic;
  Tensor rounded = arithmetic.cast(stored, type);
  flags |= arithmetic.flags();
  return rounded;
}

}  // namespace ulpscope
