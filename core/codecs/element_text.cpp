#include "codecs/element_text.hpp"

#include <algorithm>

#include "number/decimal.hpp"
#include "support/argument_error.hpp"
#include "support/text.hpp"

namespace ulpscope {

std::optional<Word> parse_word(const ElementType& type, std::string_view text) {
  const auto word = Word::parse(text);
  return word && word->bit_width() <= type.width() ? word : std::nullopt;
}

std::optional<Word> parse_number(const ElementType& type, std::string_view text) {
  if (type.is_float()) {
    return parse_decimal(type.format(), text, Rounding::nearest_even)
        .transform([](const Rounded& result) { return result.word; });
  }
  if (type.is_bool() && (text == "true" || text == "false")) {
    return Word{text == "true" ? 1U : 0U};
  }
  const bool is_negative = text.starts_with('-');
  const auto magnitude = parse_word(type, text.substr(is_negative ? 1 : 0));
  if (!magnitude || magnitude->is_zero()) {
    return magnitude;
  }
  const IntegerFormat format = type.integer_format();
  const Word word = is_negative ? integer::negate(format, *magnitude) : *magnitude;
  return format.is_negative(word) == is_negative ? std::optional{word} : std::nullopt;
}

Tensor tensor_from_lines(const TensorType& type, std::string_view lines, ElementParser parse) {
  if (const Index count = std::ranges::count(lines, '\n'); count != type.shape.element_count()) {
    throw ArgumentError{text("the shape ", type.shape, " has ",
                             counted(type.shape.element_count(), "element"), ", not ", count)};
  }
  TensorBuffer buffer{type.element, type.shape};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    const auto word = parse(type.element, line);
    if (!word) {
      throw ArgumentError{
          text("element ", i, ", ", in_quotes(line), ", does not fit ", type.element)};
    }
    buffer.set(i, *word);
    lines.remove_prefix(line.size() + 1);
  }
  return std::move(buffer).finish();
}

std::string lines_of(const Tensor& tensor, const ElementPrinter& print) {
  std::string lines;
  ElementReader elements{tensor};
  for (Index i = 0; i < tensor.element_count(); ++i) {
    lines.append(print(tensor.element_type(), elements.next_word())).push_back('\n');
  }
  return lines;
}

}  // namespace ulpscope
