#pragma once

// From the text of a formula to lines of tokens.

#include <cstdint>
#include <string_view>
#include <vector>

namespace ulpscope::formula {

struct Token {
  /// A character that the language has no use for is a `symbol`, which the parser refuses.
  enum class Kind : std::uint8_t { name, number, symbol, end };

  Kind kind = Kind::end;
  /// A view into the formula.
  std::string_view text;
};

/// One statement, which open brackets may carry over several lines of the file.
struct Line {
  /// In columns, with a tab stop every eight.
  int indentation = 0;
  /// There is at least one before the last, which is an `end`.
  std::vector<Token> tokens;
};

/// Blank lines and comments are left out.
std::vector<Line> scan(std::string_view text);

/// Whether the first statement is one that no other kind of file begins with.
bool begins_as_formula(std::string_view text);
/// The same for a lone expression, or for a formula with a slip in its first line.
bool resembles_formula(std::string_view text);

/// Whether an operator follows a list in the first statement, as none does in JSON.
bool computes_with_list(std::string_view text);

/// Whether the text says `np` or `numpy` anywhere, and so was written as a Python program.
bool names_numpy(std::string_view text);

}  // namespace ulpscope::formula
