#pragma once

// MLIR text, a token at a time. What a token is depends on where it stands ("0xf32" is a number in
// one place and the end of a type in another), so the parser asks for what it expects.

#include <string>
#include <string_view>

#include "graph/diagnostic.hpp"

namespace ulpscope::stablehlo {

/// Every view that it returns lies in the file's text. A copy serves to look ahead.
class Scanner {
 public:
  /// `text` is any part of the text that `index` was made from.
  Scanner(std::string_view text, const TextIndex& index);

  [[nodiscard]] Scanner within(std::string_view part) const { return {part, *index_}; }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  /// The first character of the next token, or '\0' at the end.
  [[nodiscard]] char peek() const { return at_end() ? '\0' : rest_.front(); }
  [[nodiscard]] bool sees(std::string_view start) const { return rest_.starts_with(start); }
  /// The next token if it is a word such as `stablehlo.add`, and otherwise nothing.
  [[nodiscard]] std::string_view peek_word() const;
  [[nodiscard]] bool is_first_on_line() const;

  bool accept(std::string_view characters);
  bool accept_word(std::string_view word);
  void expect(std::string_view characters);
  void expect_word(std::string_view word);
  void expect_end() const;

  std::string_view word();
  /// Such as `%cst_1` or `@"any text"`, with its first character.
  std::string_view name(char sigil);
  /// With its quotes.
  std::string_view string();
  /// In any base, with any sign, point and exponent.
  std::string_view number();
  /// Decimal digits with any sign. Huge values stop at `saturated_index`.
  Index integer();

  /// One token, or a bracket and everything up to its partner.
  std::string_view skip();
  /// Everything up to the comma or closing bracket that ends an attribute's value.
  std::string_view value();

  /// Reads items with commas between them, up to and including `closer`.
  template <class ReadItem>
  void list_until(std::string_view closer, ReadItem read_item) {
    if (accept(closer)) {
      return;
    }
    read_item();
    while (accept(",")) {
      read_item();
    }
    expect(closer);
  }

  /// Where the next token begins.
  [[nodiscard]] const char* mark() const { return rest_.data(); }
  /// The tokens read since the mark.
  [[nodiscard]] std::string_view since(const char* mark) const;

  [[nodiscard]] Location locate(std::string_view part) const { return index_->locate(part); }
  /// Fails at the next token. `wanted` is a phrase such as "a type".
  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  std::string_view take(std::size_t length);
  [[nodiscard]] std::size_t token_length() const;

  /// It never begins with white space or a comment.
  std::string_view rest_;
  const char* token_end_;
  const TextIndex* index_;
};

/// The text of a string token with its escapes undone. Any other token comes back as it is.
std::string unquoted(std::string_view token);

/// A string token with this text.
std::string quoted(std::string_view text);

/// -1 for any other character.
int hexadecimal_digit(char character);

}  // namespace ulpscope::stablehlo
