#pragma once

// A parsed formula. Its texts are views into the file.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/diagnostic.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope::formula {

struct Expression {
  enum class Kind : std::uint8_t {
    /// A bound that a slice leaves out.
    absent,
    number,
    name,
    /// In square brackets, or a tuple.
    list,
    unary,
    binary,
    /// A method or an attribute is a call too, with its object as the first operand.
    call,
    /// The tensor, and then a subscript for each axis.
    index,
    /// Start, stop and step.
    slice,
  };

  /// As in `sum(x)`, `np.sum(x)` and `x.sum()`.
  enum class Spelling : std::uint8_t { bare, prefixed, method };

  Kind kind = Kind::absent;
  Spelling spelling = Spelling::bare;
  /// The digits, the name or the operator.
  std::string_view word;
  std::vector<Expression> operands;
  /// Of an argument that is given by name.
  std::string_view keyword;
  /// All of it, as it was written.
  std::string_view source;
  Location location;
  int height = 0;
  /// Of a number, once it has been read. A loop comes to it in every iteration.
  mutable std::optional<Tensor> exact;
  /// Once it has turned out to be no literal, so that a long list is not read at every level above.
  mutable bool is_computed = false;

  [[nodiscard]] bool is_name(std::string_view name) const {
    return kind == Kind::name && word == name;
  }
  [[nodiscard]] bool is_call(std::string_view name) const {
    return kind == Kind::call && word == name;
  }
};

struct BinaryOperator {
  std::string_view symbol;
  /// How tightly it binds.
  int level;
  /// The NumPy function that it stands for.
  std::string_view function;
};

inline constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"==", 1, "equal"},
    {"!=", 1, "not_equal"},
    {"<", 1, "less"},
    {"<=", 1, "less_equal"},
    {">", 1, "greater"},
    {">=", 1, "greater_equal"},
    {"|", 2, "logical_or"},
    {"&", 3, "logical_and"},
    {"+", 4, "add"},
    {"-", 4, "subtract"},
    {"*", 5, "multiply"},
    {"/", 5, "divide"},
    {"//", 5, "floor_divide"},
    {"%", 5, "mod"},
    {"@", 5, "matmul"},
    {"**", 7, "power"},
});

struct Statement {
  enum class Kind : std::uint8_t {
    expression,
    assignment,
    loop,
    /// It could not be parsed. It has a target if it began with one.
    faulty,
  };

  Kind kind = Kind::faulty;
  /// A name, or a name with subscripts. Of a loop, its counter.
  Expression target;
  Expression value;
  /// As `x += 1` is, whose value is then `x + 1`.
  bool is_in_place = false;
  std::vector<Statement> body;
};

/// It goes on after an error, with the next statement, but calls `fail` on a text past the limits.
std::vector<Statement> parse(std::string_view text, Diagnostics& diagnostics);

[[noreturn]] inline void refuse(const Expression& place, Diagnostic reason) {
  fail(std::move(reason).at(place.location));
}

}  // namespace ulpscope::formula
