#include "codecs/tensors/named_tensor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "codecs/format_names.hpp"
#include "number/decimal.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

/// It holds every integer of up to 64 bits and every float64 exactly.
constexpr Format widest_format = formats::float128;

[[noreturn]] void refuse_element(std::size_t index, std::string_view value,
                                 const ElementType& type) {
  fail(error(codes::argument_mismatch, "element ", index, " is ", value, ", which ", type,
             " does not hold")
           .expecting(type.is_bool() ? "0 or 1" : text("a whole number in the range of ", type),
                      value));
}

std::optional<Word> as_whole_number(const Rounded& value, const ElementType& type) {
  const Word word = cast_exactly(widest_format, type, value.word, Rounding::nearest_even).word;
  const Word back = cast_exactly(type, widest_format, word, Rounding::nearest_even).word;
  const bool is_exact =
      value.flags == Flags::none && std::is_eq(compare_exactly(widest_format, back, value.word));
  return is_exact ? std::optional{word} : std::nullopt;
}

Tensor from_decimals(const Decimals& decimals, const ElementType& type, Flags& flags) {
  TensorBuffer buffer{type, decimals.shape};
  std::string_view rest = decimals.lines;
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const Format& format = type.is_float() ? type.format() : widest_format;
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
        as_whole_number(cast_exactly(from, widest_format, number, Rounding::nearest_even), type);
    if (!word) {
      refuse_element(i, to_decimal(from, number), type);
    }
    buffer.set(i, *word);
  }
  return std::move(buffer).finish();
}

/// NumPy saves the types of ml_dtypes that take a byte alike, all but float8_e5m2.
Tensor from_untyped_bytes(const Tensor& bytes, const ElementType& type) {
  const bool is_saved_so = type.is_float()
                               ? type.width() <= 8 && type != *find_format("float8_e5m2")
                               : type.is_integer() && type.width() < 8;
  const Tensor dense = bytes.dense();
  const auto fits = [&](std::byte word) { return std::to_integer<int>(word) >> type.width() == 0; };
  if (!is_saved_so || !std::ranges::all_of(dense.bytes(), fits)) {
    fail(error(codes::argument_mismatch,
               "it holds bytes of a type that NumPy does not name, and they cannot be ", type)
             .with_fix("convert the array with astype(np.float32) before saving it"));
  }
  return dense.reinterpreted(type);
}

/// NumPy has no bfloat16 or float8, so their bits are often saved as integers of the same width.
void refuse_likely_bits(const Tensor& integers, const Format& format) {
  const double exact_up_to = 1 << format.precision();
  const Tensor values = Arithmetic{}.cast(integers, formats::float64);
  ElementReader elements{values};
  for (Index i = 0; i < values.element_count(); ++i) {
    if (std::abs(std::bit_cast<double>(elements.next_word().low())) > exact_up_to) {
      fail(error(codes::ambiguous_number, "its values of ", integers.element_type(),
                 " may be numbers, or the bits of ", format)
               .with_fix("save numbers with astype(np.float32), after a view as that type if they "
                         "are its bits"));
    }
  }
}

}  // namespace

void TensorFile::add(std::string_view name, const std::function<NamedTensor()>& read) {
  auto fault = fault_of([&] { tensors.push_back(read()); });
  if (!fault) {
    tensors.back().name = name;
    return;
  }
  fault->message = text("in ", in_quotes(name), ": ", fault->message);
  if (fault->code != codes::unsupported_type) {
    fail(std::move(*fault));
  }
  unreadable.push_back({text(name), std::move(*fault)});
}

bool names_labels(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == labels_name || lower == "label";
}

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
    return from_untyped_bytes(stored, type);
  }
  if (own == type) {
    return stored;
  }
  if (tensor.form == NamedTensor::Form::words) {
    fail(error(codes::argument_mismatch, "it holds bits of ", own, ", and not of ", type)
             .expecting(type, own)
             .with_fix(text("give bits of ", type, ", or give numbers, which are rounded")));
  }
  if (!type.is_float()) {
    return to_whole_numbers(stored, type);
  }
  if (own.is_integer() && own.width() == type.width() && own.width() <= 16 &&
      type != formats::float16) {
    refuse_likely_bits(stored, type.format());
  }
  Arithmetic arithmetic;
  Tensor rounded = arithmetic.cast(stored, type);
  // Widening cannot overflow, and is not worth a look at all that is still in the file.
  const bool is_widened = own.is_float() && type.format().holds(own.format());
  flags |= stored.is_deferred() && is_widened ? Flags::none : arithmetic.flags();
  return rounded;
}

}  // namespace ulpscope
