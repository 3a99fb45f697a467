#include "codecs/formula/scanner.hpp"

#include <algorithm>
#include <array>

namespace ulpscope::formula {
namespace {

/// Each comes before any that it begins with.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"**=", "//=", "**", "//", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "@="});

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         character == '_';
}

/// Letters that follow digits stay with them, so that "2x" is refused as one bad number.
std::size_t word_length(std::string_view rest, bool is_number) {
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char next = rest[length];
    const bool follows_e = rest[length - 1] == 'e' || rest[length - 1] == 'E';
    const bool is_numeric = next == '.' || (follows_e && (next == '-' || next == '+'));
    if (!is_letter(next) && !is_digit(next) && !(is_number && is_numeric)) {
      break;
    }
  }
  return length;
}

Token first_token(std::string_view rest) {
  if (is_letter(rest[0])) {
    return {Token::Kind::name, rest.substr(0, word_length(rest, false))};
  }
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {Token::Kind::number, rest.substr(0, word_length(rest, true))};
  }
  for (const std::string_view symbol : long_symbols) {
    if (rest.starts_with(symbol)) {
      return {Token::Kind::symbol, rest.substr(0, symbol.size())};
    }
  }
  // A message quotes the whole of a UTF-8 character.
  std::size_t length = 1;
  while (length < rest.size() && (static_cast<unsigned char>(rest[length]) & 0xc0U) == 0x80) {
    ++length;
  }
  return {Token::Kind::symbol, rest.substr(0, length)};
}

Line scan_row(std::string_view row) {
  constexpr int tab_stop = 8;
  constexpr std::string_view no_break_space = "\xc2\xa0";  // Text copied from a page has them.
  Line line;
  while (!row.empty() && row[0] != '#') {
    const bool is_wide = row.starts_with(no_break_space);
    if (is_wide || row[0] == ' ' || row[0] == '\t') {
      if (line.tokens.empty()) {
        line.indentation += row[0] == '\t' ? tab_stop - (line.indentation % tab_stop) : 1;
      }
      row.remove_prefix(is_wide ? no_break_space.size() : 1);
    } else {
      line.tokens.push_back(first_token(row));
      row.remove_prefix(line.tokens.back().text.size());
    }
  }
  return line;
}

int brackets_opened(const Line& line) {
  int count = 0;
  for (const Token& token : line.tokens) {
    count += token.text == "(" || token.text == "[" ? 1 : 0;
    count -= token.text == ")" || token.text == "]" ? 1 : 0;
  }
  return count;
}

bool is_assignment(const Line& line) {
  return line.tokens[0].kind == Token::Kind::name && line.tokens.size() > 1 &&
         line.tokens[1].text == "=";
}

std::vector<Line> first_lines(std::string_view text) {
  constexpr std::size_t enough = 1 << 14;
  return scan(text.substr(0, enough));
}

}  // namespace

std::vector<Line> scan(std::string_view text) {
  std::vector<Line> lines;
  int open_brackets = 0;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
    Line row = scan_row(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
    if (row.tokens.empty()) {
      continue;
    }
    // A bracket that was left open must not swallow the statements after it.
    const bool continues =
        open_brackets > 0 && (!is_assignment(row) || row.indentation > lines.back().indentation);
    open_brackets = (continues ? open_brackets : 0) + brackets_opened(row);
    if (continues) {
      lines.back().tokens.append_range(row.tokens);
    } else {
      lines.push_back(std::move(row));
    }
  }
  for (Line& line : lines) {
    const std::string_view last = line.tokens.back().text;
    line.tokens.push_back({Token::Kind::end, last.substr(last.size())});
  }
  return lines;
}

bool begins_as_formula(std::string_view text) {
  const std::vector<Line> lines = first_lines(text);
  return !lines.empty() && is_assignment(lines[0]);
}

bool computes_with_list(std::string_view text) {
  const std::vector<Line> lines = first_lines(text);
  const auto is_operation = [](const Token& left, const Token& right) {
    return left.text == "]" && right.text.find_first_of("+*/@%") == 0;
  };
  return !lines.empty() &&
         std::ranges::adjacent_find(lines[0].tokens, is_operation) != lines[0].tokens.end();
}

bool names_numpy(std::string_view text) {
  return std::ranges::any_of(scan(text), [](const Line& line) {
    const auto is_use = [](const Token& module, const Token& next) {
      return module.text == "numpy" || (module.text == "np" && next.text == ".");
    };
    return std::ranges::adjacent_find(line.tokens, is_use) != line.tokens.end();
  });
}

bool resembles_formula(std::string_view text) {
  const std::vector<Line> lines = first_lines(text);
  if (lines.size() != 1) {
    return lines.empty() || std::ranges::any_of(lines, is_assignment);
  }
  // One row of a table may have signs too, but they touch their digits.
  const std::vector<Token>& tokens = lines[0].tokens;
  for (std::size_t i = 1; i + 1 < tokens.size() && tokens[i].text != ","; ++i) {
    const std::string_view symbol = tokens[i].text;
    const bool stands_apart = symbol.data() + symbol.size() != tokens[i + 1].text.data();
    const bool touches_left =
        tokens[i - 1].text.data() + tokens[i - 1].text.size() == symbol.data();
    if (symbol == "(" || symbol == "*" || symbol == "**" || symbol == "/" ||
        ((symbol == "+" || symbol == "-") && (stands_apart || touches_left))) {
      return true;
    }
  }
  return false;
}

}  // namespace ulpscope::formula
