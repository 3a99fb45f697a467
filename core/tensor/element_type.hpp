#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "number/format.hpp"
#include "number/integer.hpp"

namespace ulpscope {

/// The type of a tensor's elements. Types are compared by value, never by name.
class ElementType {
 public:
  ElementType() = default;
  // Both conversions are implicit, because a format is an element type.
  ElementType(const Format& format) : kind_{format} {}
  ElementType(const IntegerFormat& format) : kind_{format} {}

  static ElementType boolean() { return {}; }

  /// A type that a file can describe and the checker can compare, but that has no values here, such
  /// as a posit. Equal types must have equal spellings.
  static ElementType described(std::string spelling) {
    ElementType type;
    type.spelling_ = std::make_shared<const std::string>(std::move(spelling));
    return type;
  }

  [[nodiscard]] bool is_float() const { return std::holds_alternative<Format>(kind_); }
  [[nodiscard]] bool is_integer() const { return std::holds_alternative<IntegerFormat>(kind_); }
  [[nodiscard]] bool is_bool() const { return std::holds_alternative<Other>(kind_) && !spelling_; }
  [[nodiscard]] bool is_described() const { return spelling_ != nullptr; }

  [[nodiscard]] const Format& format() const { return std::get<Format>(kind_); }
  /// A bool reads as an unsigned integer of one bit.
  [[nodiscard]] IntegerFormat integer_format() const {
    return is_bool() ? IntegerFormat{.is_signed = false, .width = 1}
                     : std::get<IntegerFormat>(kind_);
  }
  [[nodiscard]] const std::string& spelling() const { return *spelling_; }

  /// The bits of a word.
  [[nodiscard]] int width() const { return is_float() ? format().width() : integer_format().width; }
  /// The bytes that a tensor gives each word: the least power of two that holds it.
  [[nodiscard]] std::size_t word_size() const;

  friend bool operator==(const ElementType& lhs, const ElementType& rhs);

 private:
  /// A bool, unless there is a spelling.
  using Other = std::monostate;
  std::variant<Other, Format, IntegerFormat> kind_;
  /// It lies outside the variant, which every tensor copies and which is thus plain bytes.
  std::shared_ptr<const std::string> spelling_;
};

/// "bfloat16", "uint8", "bool"
std::string to_text(const ElementType& type);

/// The word of numerator / denominator, rounded once to a float type. Other types take whole
/// numbers, modulo their range.
Word constant_word(const ElementType& type, std::uint64_t numerator, std::uint64_t denominator = 1);

/// An element as people read it. Floats have the fewest digits that tell them apart, or all.
std::string to_decimal(const ElementType& type, const Word& word, bool exact = false);

}  // namespace ulpscope
