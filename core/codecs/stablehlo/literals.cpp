#include "codecs/stablehlo/literals.hpp"

#include <algorithm>

#include "codecs/element_text.hpp"
#include "codecs/splat.hpp"
#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "tensor/storage.hpp"
#include "tensor/views.hpp"

namespace ulpscope::stablehlo {
namespace {

/// MLIR rounds a decimal to float64 first, and then to its type.
std::optional<Word> float_from_decimal(const Format& format, std::string_view token) {
  constexpr Rounding nearest = Rounding::nearest_even;
  return parse_decimal(formats::float64, token, nearest).transform([&](const Rounded& wide) {
    return scalar::cast(formats::float64, format, wide.word, nearest).word;
  });
}

/// In an integer type, a number may also be the word itself, so 255 is -1 in i8.
std::optional<Word> element_from(const ElementType& type, std::string_view token) {
  if (token.starts_with("0x")) {
    return parse_word(type, token);
  }
  if (type.is_float()) {
    return token.contains('.') ? float_from_decimal(type.format(), token) : std::nullopt;
  }
  return parse_word(type, token).or_else([&] { return parse_number(type, token); });
}

Word read_element(Scanner& scanner, const ElementType& type) {
  const std::string_view token = scanner.peek_word().empty() ? scanner.number() : scanner.word();
  const auto word = element_from(type, token);
  if (!word) {
    const bool lacks_point = type.is_float() && !token.contains('.') && !token.contains('x');
    fail(error(codes::invalid_weight, in_quotes(token), " is not a value of ", type)
             .expecting(type, in_quotes(token))
             .with_fix(lacks_point ? "write a float with a point, or its bits in hexadecimal" : "")
             .at(scanner.locate(token)));
  }
  return *word;
}

/// The recursion goes no deeper than the rank.
void read_nested(Scanner& scanner, const TensorType& type, Index axis,
                 std::vector<std::byte>& words) {
  if (axis == type.shape.rank()) {
    const std::size_t size = type.element.word_size();
    const Word word = read_element(scanner, type.element);
    words.resize(words.size() + size);
    store_word(&words[words.size() - size], size, 0, word);
    return;
  }
  const char* const begin = scanner.mark();
  Index count = 0;
  scanner.expect("[");
  scanner.list_until("]", [&] {
    read_nested(scanner, type, axis + 1, words);
    ++count;
  });
  if (count != type.shape[axis]) {
    fail(error(codes::invalid_weight, "this list has ", counted(count, "entry", "entries"),
               " where axis ", axis, " of ", type.shape, " needs ", type.shape[axis])
             .expecting(counted(type.shape[axis], "entry", "entries"), count)
             .at(scanner.locate(scanner.since(begin))));
  }
}

/// The words are gathered first, so that no shape makes room for more than the text holds.
Tensor read_list(Scanner& scanner, const TensorType& type) {
  std::vector<std::byte> words;
  read_nested(scanner, type, 0, words);
  TensorBuffer buffer{type.element, type.shape};
  std::ranges::copy(words, buffer.data());
  return std::move(buffer).finish();
}

/// A string of hexadecimal digits, as bytes.
class Blob {
 public:
  Blob(const Scanner& scanner, std::string_view token, std::size_t skipped_bytes)
      : location_{scanner.locate(token)} {
    const std::size_t first = 3 + (2 * skipped_bytes);
    if (token.starts_with("\"0x") && token.size() > first && token.size() % 2 == 0) {
      digits_ = token.substr(first, token.size() - first - 1);
      if (std::ranges::all_of(digits_, [](char digit) { return hexadecimal_digit(digit) >= 0; })) {
        return;
      }
    }
    fail(error(codes::invalid_weight,
               "a blob must be \"0x\" and two hexadecimal digits for each byte")
             .at(location_));
  }

  [[nodiscard]] Tensor tensor(const TensorType& type) const {
    const auto word_size = static_cast<Index>(type.element.word_size());
    const Index count = type.shape.element_count();
    const Index size = std::ssize(digits_) / 2;
    if (size == count * word_size) {
      return words(type);
    }
    // Older files pack bools eight to a byte. A splat of them was a byte of all ones.
    if (type.element.is_bool() && size == (count + 7) / 8) {
      return packed_bools(type.shape);
    }
    if (size == word_size) {
      return broadcast(words({type.element, {}}), type.shape);
    }
    fail(error(codes::invalid_weight, "this blob has ", counted(size, "byte"), " where ", type,
               " needs ", count * word_size)
             .expecting(counted(count * word_size, "byte"), size)
             .at(location_));
  }

 private:
  [[nodiscard]] int byte(std::size_t index) const {
    return (hexadecimal_digit(digits_[2 * index]) * 16) +
           hexadecimal_digit(digits_[(2 * index) + 1]);
  }

  [[nodiscard]] Tensor words(const TensorType& type) const {
    const int mask = (1 << std::min(type.element.width(), 8)) - 1;
    TensorBuffer buffer{type.element, type.shape};
    for (std::size_t i = 0; i < digits_.size() / 2; ++i) {
      buffer.data()[i] = static_cast<std::byte>(byte(i) & mask);
    }
    return std::move(buffer).finish();
  }

  [[nodiscard]] Tensor packed_bools(const Shape& shape) const {
    TensorBuffer buffer{ElementType::boolean(), shape};
    for (std::size_t i = 0; i < buffer.size(); ++i) {
      buffer.data()[i] = static_cast<std::byte>((byte(i / 8) >> (i % 8)) & 1);
    }
    return std::move(buffer).finish();
  }

  Location location_;
  std::string_view digits_;
};

Tensor read_dense(Scanner& content, const TensorType& type) {
  if (content.peek() == '"') {
    return Blob{content, content.string(), 0}.tensor(type);
  }
  if (content.peek() == '[') {
    return read_list(content, type);
  }
  const bool is_empty = content.peek() == '>' && type.shape.element_count() == 0;
  return Tensor::splat(type.element, type.shape,
                       is_empty ? Word{} : read_element(content, type.element));
}

std::optional<Tensor> read_resource(Scanner& content, const TensorType& type,
                                    const syntax::Module& module) {
  constexpr std::size_t alignment_bytes = 4;
  const auto found = module.resources.find(unquoted(content.value()));
  if (found == module.resources.end()) {
    return std::nullopt;
  }
  auto& [string, decoded] = found->second;
  const std::pair key{to_text(type.element), type.shape.element_count()};
  if (!decoded.contains(key)) {
    decoded.emplace(key, Blob{content, string, alignment_bytes}.tensor(type));
  }
  return reshape(decoded.at(key), type.shape);
}

std::string write_word(const ElementType& type, const Word& word) {
  if (!type.is_float()) {
    return to_decimal(type, word);
  }
  if (type.format().is_finite(word)) {
    std::string decimal = to_decimal(type, word);
    if (!decimal.contains('.')) {
      decimal.insert(std::min(decimal.find('e'), decimal.size()), ".0");
    }
    // Being rounded twice, a shortest decimal may come back as its neighbour.
    if (float_from_decimal(type.format(), decimal) == word) {
      return decimal;
    }
  }
  return word.hexadecimal(type.width());
}

std::string write_nested(const Tensor& tensor, Index axis, ElementReader& elements) {
  if (axis == tensor.rank()) {
    return write_word(tensor.element_type(), elements.next_word());
  }
  std::string list = "[";
  for (Index i = 0; i < tensor.shape()[axis]; ++i) {
    list.append(i > 0 ? ", " : "").append(write_nested(tensor, axis + 1, elements));
  }
  return list + "]";
}

std::string write_blob(const Tensor& tensor) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  const Tensor dense = tensor.dense();
  std::string blob = "\"0x";
  blob.reserve((2 * dense.bytes().size()) + 4);
  for (const std::byte byte : dense.bytes()) {
    blob += digits[std::to_integer<std::size_t>(byte) / 16];
    blob += digits[std::to_integer<std::size_t>(byte) % 16];
  }
  return blob += '"';
}

std::string write_dense(const Tensor& tensor) {
  constexpr Index longest_list = 100;
  if (tensor.element_count() == 0) {
    return "";
  }
  if (is_splat(tensor)) {
    return write_word(tensor.element_type(), tensor.at(0));
  }
  // Versions of MLIR disagree on how a blob holds words narrower than a byte.
  if (tensor.element_count() > longest_list && tensor.element_type().width() >= 8) {
    return write_blob(tensor);
  }
  ElementReader elements{tensor};
  return write_nested(tensor, 0, elements);
}

}  // namespace

Literal read_literal(Scanner scanner, const syntax::Module& module) {
  const bool is_resource = scanner.accept_word("dense_resource");
  if (!is_resource && !scanner.accept_word("dense")) {
    scanner.refuse(R"("dense" or "dense_resource")");
  }
  Scanner content = scanner.within(scanner.skip());
  scanner.expect(":");
  const Type type = read_type(scanner);
  scanner.expect_end();
  if (!type.is_supported()) {
    fail(error(codes::unsupported, "ulpscope does not support ", type.lacking)
             .at(scanner.locate(type.text)));
  }
  content.expect("<");
  Literal literal{type.tensor, is_resource ? read_resource(content, type.tensor, module)
                                           : read_dense(content, type.tensor)};
  content.expect(">");
  return literal;
}

std::string write_literal(const Literal& literal) {
  const std::string type = write_type(literal.type);
  return literal.value ? text("dense<", write_dense(*literal.value), "> : ", type)
                       : "dense_resource<__elided__> : " + type;
}

}  // namespace ulpscope::stablehlo
