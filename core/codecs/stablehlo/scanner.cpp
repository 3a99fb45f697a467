#include "codecs/stablehlo/scanner.hpp"

#include <algorithm>

#include "number/word.hpp"
#include "support/whole_number.hpp"

namespace ulpscope::stablehlo {
namespace {

constexpr std::string_view openers = "([{<";
constexpr std::string_view closers = ")]}>";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '$'; }
bool is_in_line(char c) { return c != '\n' && c != '\r'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || !is_in_line(c); }

template <class Belongs>
std::size_t run_end(std::string_view text, std::size_t from, Belongs belongs) {
  while (from < text.size() && belongs(text[from])) {
    ++from;
  }
  return from;
}

/// Of the string that begins the text, or 0 if its line ends first.
std::size_t string_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size() && is_in_line(text[i]); ++i) {
    if (text[i] == '"') {
      return i + 1;
    }
    i += text[i] == '\\' ? 1 : 0;
  }
  return 0;
}

}  // namespace

Scanner::Scanner(std::string_view text, const TextIndex& index)
    : rest_{text}, token_end_{text.data()}, index_{&index} {
  take(0);
}

std::string_view Scanner::take(std::size_t length) {
  const std::string_view token = rest_.substr(0, length);
  token_end_ = token.data() + token.size();
  rest_.remove_prefix(run_end(rest_, length, is_blank));
  while (rest_.starts_with("//")) {
    rest_.remove_prefix(run_end(rest_, run_end(rest_, 0, is_in_line), is_blank));
  }
  return token;
}

std::size_t Scanner::token_length() const {
  if (at_end()) {
    return 0;
  }
  if (peek() == '"') {
    return std::max<std::size_t>(string_length(rest_), 1);
  }
  if (sees("->")) {
    return 2;
  }
  if (is_in_word(peek()) || std::string_view{"%@#!^"}.contains(peek())) {
    return run_end(rest_, 1, is_in_word);
  }
  // A character of several bytes stays whole.
  return run_end(rest_, 1, [](char byte) { return (byte & 0xc0) == 0x80; });
}

std::string_view Scanner::peek_word() const {
  return rest_.substr(0, is_letter(peek()) ? run_end(rest_, 1, is_in_word) : 0);
}

bool Scanner::is_first_on_line() const { return !std::all_of(token_end_, mark(), is_in_line); }

bool Scanner::accept(std::string_view characters) {
  const bool is_there = sees(characters);
  if (is_there) {
    take(characters.size());
  }
  return is_there;
}

bool Scanner::accept_word(std::string_view word) { return peek_word() == word && accept(word); }

void Scanner::expect(std::string_view characters) {
  if (!accept(characters)) {
    refuse(in_quotes(characters));
  }
}

void Scanner::expect_word(std::string_view word) {
  if (!accept_word(word)) {
    refuse(in_quotes(word));
  }
}

void Scanner::expect_end() const {
  if (!at_end()) {
    refuse("nothing more");
  }
}

std::string_view Scanner::word() {
  if (peek_word().empty()) {
    refuse("a keyword");
  }
  return take(peek_word().size());
}

std::string_view Scanner::name(char sigil) {
  if (peek() == sigil) {
    const std::size_t length =
        rest_.substr(1).starts_with('"')
            ? 1 + string_length(rest_.substr(1))
            : run_end(rest_, 1, [](char c) { return is_in_word(c) || c == '-'; });
    if (length > 1) {
      return take(length);
    }
  }
  refuse(text("a name that begins with ", sigil));
}

std::string_view Scanner::string() {
  if (peek() != '"') {
    refuse("a string");
  }
  const std::size_t length = string_length(rest_);
  if (length == 0) {
    fail(error(codes::syntax, "this string has no closing quote").at(locate(rest_.substr(0, 1))));
  }
  return take(length);
}

std::string_view Scanner::number() {
  const std::size_t first = peek() == '-' ? 1 : 0;
  if (run_end(rest_, first, is_digit) == first) {
    refuse("a number");
  }
  return take(run_end(rest_, first, [](char c) { return is_in_word(c) || c == '-' || c == '+'; }));
}

Index Scanner::integer() {
  const std::size_t first = peek() == '-' ? 1 : 0;
  const std::size_t end = run_end(rest_, first, is_digit);
  if (end == first) {
    refuse("a whole number");
  }
  const auto digits = whole_number<Index>(take(end).substr(first));
  const Index value = std::min(digits.value_or(saturated_index), saturated_index);
  return first == 1 ? -value : value;
}

std::string_view Scanner::skip() {
  const char* const begin = mark();
  std::string awaited;
  while (mark() == begin || !awaited.empty()) {
    const char next = peek();
    if (at_end() || (closers.contains(next) && !awaited.ends_with(next))) {
      refuse(awaited.empty() ? "a value" : in_quotes({&awaited.back(), 1}));
    }
    if (next == '"') {
      string();
      continue;
    }
    if (const std::size_t bracket = openers.find(next); bracket != openers.npos) {
      awaited.push_back(closers[bracket]);
    } else if (closers.contains(next)) {
      awaited.pop_back();
    }
    take(token_length());
  }
  return since(begin);
}

std::string_view Scanner::value() {
  const char* const begin = mark();
  skip();
  while (!at_end() && peek() != ',' && !closers.contains(peek())) {
    skip();
  }
  return since(begin);
}

std::string_view Scanner::since(const char* mark) const {
  return {mark, std::max(mark, token_end_)};
}

void Scanner::refuse(std::string_view wanted) const {
  const std::string_view token = at_end() ? since(token_end_) : rest_.substr(0, token_length());
  const std::string found = at_end() ? "the end of the text" : in_quotes(token);
  fail(error(codes::syntax, "expected ", wanted, ", but found ", found)
           .expecting(wanted, found)
           .at(locate(token)));
}

int hexadecimal_digit(char character) {
  if (is_digit(character)) {
    return character - '0';
  }
  const int letter = (character | 0x20) - 'a';
  return letter >= 0 && letter < 6 ? 10 + letter : -1;
}

std::string unquoted(std::string_view token) {
  if (token.size() < 2 || token.front() != '"') {
    return std::string{token};
  }
  std::string content;
  for (std::size_t i = 1; i + 1 < token.size(); ++i) {
    if (token[i] != '\\') {
      content += token[i];
      continue;
    }
    const char escaped = token[++i];
    if (i + 2 < token.size() && hexadecimal_digit(escaped) >= 0 &&
        hexadecimal_digit(token[i + 1]) >= 0) {
      content +=
          static_cast<char>((hexadecimal_digit(escaped) * 16) + hexadecimal_digit(token[++i]));
    } else {
      content += escaped == 'n' || escaped == 't' ? ' ' : escaped;
    }
  }
  return content;
}

std::string quoted(std::string_view text) {
  std::string token = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < ' ' || byte > '~' || character == '"' || character == '\\') {
      token += '\\' + Word{byte}.hexadecimal(8).substr(2);
    } else {
      token += character;
    }
  }
  return token + '"';
}

}  // namespace ulpscope::stablehlo
