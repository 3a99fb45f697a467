#include "tensor/element_type.hpp"

#include <bit>
#include <cassert>

#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "support/text.hpp"

namespace ulpscope {

bool operator==(const ElementType& lhs, const ElementType& rhs) {
  if (lhs.is_described() || rhs.is_described()) {
    return lhs.is_described() && rhs.is_described() && lhs.spelling() == rhs.spelling();
  }
  return lhs.kind_ == rhs.kind_;
}

std::size_t ElementType::word_size() const {
  return std::bit_ceil(static_cast<std::size_t>((width() + 7) / 8));
}

std::string to_text(const ElementType& type) {
  if (type.is_float()) {
    return to_text(type.format());
  }
  if (type.is_integer()) {
    return text(type.integer_format().is_signed ? "int" : "uint", type.width());
  }
  return type.is_bool() ? "bool" : type.spelling();
}

Word constant_word(const ElementType& type, std::uint64_t numerator, std::uint64_t denominator) {
  if (type.is_float()) {
    return scalar::from_ratio(type.format(), numerator, denominator);
  }
  assert(denominator == 1);
  return Word{numerator} & Word::ones(type.width());
}

std::string to_decimal(const ElementType& type, const Word& word, bool exact) {
  if (type.is_float()) {
    return exact ? exact_decimal(type.format(), word) : shortest_decimal(type.format(), word);
  }
  if (type.is_bool()) {
    return word.is_zero() ? "false" : "true";
  }
  const IntegerFormat format = type.integer_format();
  return (format.is_negative(word) ? "-" : "") + integer::absolute(format, word).decimal();
}

}  // namespace ulpscope
