// The grammar is a part of Python's, with its precedence.

#include <algorithm>
#include <memory>

#include "codecs/formula/scanner.hpp"
#include "codecs/formula/syntax.hpp"
#include "codecs/limits.hpp"
#include "support/lists.hpp"
#include "support/whole_number.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;
using Spelling = Expression::Spelling;
using Expressions = std::vector<Expression>;

constexpr int max_nesting = 200;
constexpr int max_loop_nesting = 20;
constexpr std::size_t max_bytes = 1 << 20;
constexpr Index max_exponent_total = 1 << 24;

constexpr int comparison_level = 1;
constexpr int unary_level = 6;

/// How tightly an operator between two operands binds, or 0 for any other token.
int level_of(std::string_view symbol) {
  const auto found = std::ranges::find(binary_operators, symbol, &BinaryOperator::symbol);
  return found != binary_operators.end() ? found->level : 0;
}

/// For what people bring with them from Python and from mathematics.
std::string_view advice_on(std::string_view word) {
  if (word == "if" || word == "else" || word == "elif") {
    return "choose with where(condition, x, y)";
  }
  if (word == "and" || word == "or" || word == "not") {
    return "combine comparisons with &, | and ~, as in (x > 0) & (x < 1)";
  }
  if (word == "while" || word == "for") {
    return "begin a line with a counted loop, as in for i in range(10):";
  }
  if (word == "def" || word == "lambda" || word == "return") {
    return "write the steps out, since a formula defines no functions";
  }
  return word == "^" ? "write ** for a power" : "";
}

/// Past the range of every format, a number is known to overflow or vanish with no work at all.
Index exponent_size(std::string_view number) {
  constexpr Index beyond_all_formats = 200'000;
  std::string digits{number.substr(std::min(number.find_first_of("eE"), number.size()))};
  std::erase_if(digits, [](char character) { return character < '0' || character > '9'; });
  return std::min(whole_number<Index>(digits).value_or(0), beyond_all_formats);
}

/// `import math` or `import numpy`, with or without a short name for it, and nothing else.
bool is_known_import(const Line& line) {
  const std::vector<Token>& tokens = line.tokens;
  return tokens[0].text == "import" && is_one_of(tokens[1].text, {"numpy", "math"}) &&
         !std::ranges::contains(tokens, ";", &Token::text);
}

class LineParser {
 public:
  LineParser(const Line& line, const TextIndex& index, bool is_math_a_module)
      : tokens_{line.tokens}, index_{index}, is_math_a_module_{is_math_a_module} {}

  /// After a fault the statement has what was read of it.
  void read(Statement& statement) {
    if (accept("for")) {
      statement.target = name();
      expect("in");
      statement.value = expression();
      expect(":");
      finish(statement, Statement::Kind::loop);
      return;
    }
    Expression first = expression();
    const std::string_view symbol = next().text;
    const std::string_view operation = symbol.substr(0, symbol.size() - 1);
    if (!symbol.ends_with('=')) {
      statement.value = std::move(first);
      finish(statement, Statement::Kind::expression);
      return;
    }
    const Expression& whole = first.kind == Kind::index ? first.operands[0] : first;
    if (whole.kind != Kind::name || whole.spelling != Spelling::bare) {
      refuse(first, error(codes::syntax, "only a name, or a part of a named tensor, can be set"));
    }
    statement.target = first;
    ++place_;
    statement.value = expression();
    statement.is_in_place = !operation.empty();
    if (statement.is_in_place) {
      statement.value = made(Kind::binary, operation, 0, {first, statement.value});
    }
    finish(statement, Statement::Kind::assignment);
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[place_]; }

  bool accept(std::string_view word) {
    const bool is_there = next().text == word;
    place_ += is_there ? 1 : 0;
    return is_there;
  }

  void expect(std::string_view word) {
    if (!accept(word)) {
      refuse_next(in_quotes(word));
    }
  }

  [[noreturn]] void refuse_next(const std::string& wanted) const {
    const std::string found =
        next().kind == Token::Kind::end ? "the end of the line" : in_quotes(next().text);
    fail(error(codes::syntax, "expected ", wanted, ", but found ", found)
             .expecting(wanted, found)
             .with_fix(text(advice_on(next().text)))
             .at(index_.locate(next().text)));
  }

  void finish(Statement& statement, Statement::Kind kind) const {
    if (next().kind != Token::Kind::end) {
      refuse_next("the end of the line");
    }
    statement.kind = kind;
  }

  void check_nesting(int depth) const {
    if (depth > max_nesting) {
      fail(error(codes::limit_exceeded, "an expression has at most ", max_nesting, " levels")
               .with_fix("give a part of it a name, on a line of its own")
               .at(index_.locate(next().text)));
    }
  }

  /// It reaches from the token `first` to the last one that was read.
  [[nodiscard]] Expression made(Kind kind, std::string_view word, std::size_t first,
                                Expressions operands = {}) const {
    int height = 0;
    for (const Expression& operand : operands) {
      height = std::max(height, operand.height + 1);
    }
    check_nesting(height);
    const std::string_view last = tokens_[place_ - 1].text;
    const std::string_view source{std::to_address(tokens_[first].text.begin()),
                                  std::to_address(last.end())};
    return {.kind = kind,
            .word = word,
            .operands = std::move(operands),
            .source = source,
            .location = index_.locate(source),
            .height = height};
  }

  static Expressions only(Expression operand) {
    Expressions operands;
    operands.push_back(std::move(operand));
    return operands;
  }

  Expression name() {
    if (next().kind != Token::Kind::name) {
      refuse_next("a name");
    }
    check_name_length(next().text, index_.locate(next().text));
    const std::size_t first = place_++;
    return made(Kind::name, tokens_[first].text, first);
  }

  Expression expression(int least_level = comparison_level) {
    check_nesting(depth_++);
    const std::size_t first = place_;
    Expression left = operand();
    while (level_of(next().text) >= least_level) {
      const std::string_view symbol = tokens_[place_++].text;
      const int level = level_of(symbol);
      Expressions operands = only(std::move(left));
      // A power groups from the right.
      operands.push_back(expression(std::min(level + 1, level_of("**"))));
      left = made(Kind::binary, symbol, first, std::move(operands));
      if (level == comparison_level && level_of(next().text) == comparison_level) {
        refuse(
            left,
            error(codes::syntax, "comparisons cannot be chained").with_fix(text(advice_on("and"))));
      }
    }
    --depth_;
    return left;
  }

  Expression operand() {
    const std::size_t first = place_;
    if (accept("-") || accept("+") || accept("~")) {
      Expressions operands = only(expression(unary_level));
      return made(Kind::unary, tokens_[first].text, first, std::move(operands));
    }
    Expression value = atom();
    while (next().text == "[" || next().text == ".") {
      Expressions operands = only(std::move(value));
      if (accept("[")) {
        read_items("]", &LineParser::subscript, operands);
        value = made(Kind::index, "index", first, std::move(operands));
        continue;
      }
      expect(".");
      const std::string_view method = name().word;
      if (accept("(")) {
        read_items(")", &LineParser::argument, operands);
      }
      value = made(Kind::call, method == "T" ? "transpose" : method, first, std::move(operands));
      value.spelling = Spelling::method;
    }
    return value;
  }

  Expression atom() {
    const std::size_t first = place_;
    Expressions items;
    if (next().kind == Token::Kind::number) {
      ++place_;
      return made(Kind::number, tokens_[first].text, first);
    }
    if (accept("[") || accept("(")) {
      const bool is_round = tokens_[first].text == "(";
      read_items(is_round ? ")" : "]", &LineParser::item, items);
      if (is_round && items.size() == 1 && tokens_[place_ - 2].text != ",") {
        return std::move(items[0]);
      }
      return made(Kind::list, "array", first, std::move(items));
    }
    if (next().kind != Token::Kind::name || !advice_on(next().text).empty()) {
      refuse_next("a value");
    }
    skip_module("np");
    skip_module("numpy");
    if (place_ > first) {
      skip_module("linalg");
    } else if (is_math_a_module_) {
      skip_module("math");
    }
    skip_module("random");
    const Spelling spelling = place_ == first ? Spelling::bare : Spelling::prefixed;
    const std::string_view word = name().word;
    const bool is_call = accept("(");
    if (is_call) {
      read_items(")", &LineParser::argument, items);
    }
    Expression value = made(is_call ? Kind::call : Kind::name, word, first, std::move(items));
    value.spelling = spelling;
    return value;
  }

  void skip_module(std::string_view module) {
    if (next().text == module && tokens_[place_ + 1].text == ".") {
      place_ += 2;
    }
  }

  void read_items(std::string_view closer, Expression (LineParser::*read_item)(),
                  Expressions& items) {
    while (!accept(closer)) {
      items.push_back((this->*read_item)());
      if (!accept(",")) {
        expect(closer);
        return;
      }
    }
  }

  Expression item() { return expression(); }

  Expression argument() {
    std::string_view keyword;
    if (next().kind == Token::Kind::name && tokens_[place_ + 1].text == "=") {
      keyword = name().word;
      expect("=");
    }
    Expression value = expression();
    value.keyword = keyword;
    return value;
  }

  Expression subscript() {
    const std::size_t first = place_;
    Expressions bounds = only(next().text == ":" ? Expression{} : expression());
    while (bounds.size() < 3 && accept(":")) {
      const bool is_absent = next().text == ":" || next().text == "," || next().text == "]";
      bounds.push_back(is_absent ? Expression{} : expression());
    }
    if (bounds.size() == 1) {
      return std::move(bounds[0]);
    }
    bounds.resize(3);
    return made(Kind::slice, ":", first, std::move(bounds));
  }

  const std::vector<Token>& tokens_;
  const TextIndex& index_;
  bool is_math_a_module_;
  std::size_t place_ = 0;
  int depth_ = 0;
};

class Parser {
 public:
  Parser(std::string_view text, Diagnostics& diagnostics)
      : lines_{scan(text)}, index_{text}, diagnostics_{diagnostics} {
    check_exponents();
  }

  /// The statements that are indented further than `outer`.
  std::vector<Statement> block(int outer, int depth) {
    std::vector<Statement> statements;
    const int indentation = place_ < lines_.size() ? lines_[place_].indentation : 0;
    while (place_ < lines_.size() && lines_[place_].indentation > outer) {
      const Line& line = lines_[place_++];
      if (line.indentation != indentation) {
        report(line, error(codes::syntax, "this line is not indented as those before it are"));
      }
      if (!is_known_import(line)) {
        statements.push_back(statement(line, depth));
      }
    }
    return statements;
  }

 private:
  /// Rounding a decimal exactly takes a power of ten, at a cost that grows with its exponent.
  void check_exponents() const {
    Index total = 0;
    for (const Line& line : lines_) {
      for (const Token& token : line.tokens) {
        total += token.kind == Token::Kind::number ? exponent_size(token.text) : 0;
        if (total > max_exponent_total) {
          fail(error(codes::limit_exceeded, "the exponents of the numbers add up to more than 2^24")
                   .at(index_.locate(token.text)));
        }
      }
    }
  }

  Statement statement(const Line& line, int depth) {
    Statement read;
    if (auto fault = fault_of([&] { LineParser{line, index_, is_math_a_module_}.read(read); })) {
      diagnostics_.push_back(std::move(*fault));
    }
    is_math_a_module_ &= !read.target.is_name("math");
    const bool opens_block =
        line.tokens[0].text == "for" || line.tokens[line.tokens.size() - 2].text == ":";
    if (opens_block && depth == max_loop_nesting) {
      report(line, error(codes::limit_exceeded, "loops nest at most ", max_loop_nesting, " deep"));
      while (place_ < lines_.size() && lines_[place_].indentation > line.indentation) {
        ++place_;
      }
    } else if (opens_block) {
      read.body = block(line.indentation, depth + 1);
      if (read.body.empty() && read.kind == Statement::Kind::loop) {
        report(line, error(codes::syntax, "the loop has no body")
                         .with_fix("indent the lines that it repeats"));
      }
    }
    return read;
  }

  void report(const Line& line, Diagnostic fault) {
    diagnostics_.push_back(std::move(fault).at(index_.locate(line.tokens[0].text)));
  }

  std::vector<Line> lines_;
  TextIndex index_;
  Diagnostics& diagnostics_;
  /// Until a variable takes the name.
  bool is_math_a_module_ = true;
  std::size_t place_ = 0;
};

}  // namespace

std::vector<Statement> parse(std::string_view text, Diagnostics& diagnostics) {
  if (text.size() > max_bytes) {
    fail(error(codes::limit_exceeded, "a formula has at most 1 MiB of text")
             .with_fix("export a model, and give large tensors as its inputs"));
  }
  return Parser{text, diagnostics}.block(-1, 0);
}

}  // namespace ulpscope::formula
