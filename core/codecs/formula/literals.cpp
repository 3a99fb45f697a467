#include "codecs/formula/literals.hpp"

#include <bit>

#include "codecs/formula/functions.hpp"
#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

/// It leaves room in a word for the bits that stochastic rounding adds.
constexpr Format literal_format = Format::standard(Format::max_exponent_bits, 450);

constexpr std::string_view pi =
    "3.1415926535897932384626433832795028841971693993751058209749445923078164062862089986280348"
    "253421170679821480865132823066470938446095505822317253594081284811";

constexpr std::string_view euler =
    "2.7182818284590452353602874713526624977572470936999595749669676277240766303535475945713821"
    "785251664274274663919320030599218174135966290435729003342952605956";

std::optional<Tensor> list_literal(const Expression& list, const Variables& variables,
                                   Graph& graph) {
  std::vector<Tensor> rows;
  for (const Expression& item : list.operands) {
    const auto row = literal(item, variables, graph);
    if (!row) {
      return std::nullopt;
    }
    const Shape shape = Shape{1} + row->shape();
    if (!rows.empty() && shape != rows[0].shape()) {
      const Shape first = rows[0].shape().from(1);
      refuse(item, error(codes::shape_mismatch, "this item has the shape ", row->shape(),
                         ", but the first has ", first)
                       .expecting(first, row->shape()));
    }
    rows.push_back(reshape(*row, shape));
  }
  return rows.empty() ? Tensor::splat(literal_format, {0}, {}) : concatenate(rows, 0);
}

std::optional<Tensor> call_literal(const Expression& call, const Variables& variables,
                                   Graph& graph) {
  if (call.operands.size() != 1 || !call.operands[0].keyword.empty()) {
    return std::nullopt;
  }
  const auto format = format_named(call);
  if (!format && !call.is_call("array")) {
    return std::nullopt;
  }
  auto numbers = literal(call.operands[0], variables, graph);
  if (!numbers || !format) {
    return numbers;
  }
  graph.spend_elements(numbers->element_count());
  return Arithmetic{}.cast(Arithmetic{}.cast(*numbers, *format), literal_format);
}

Tensor read_number(const Expression& number) {
  std::string digits{number.word};
  std::erase(digits, '_');
  auto exact = exact_number(digits);
  if (!exact) {
    refuse(number, error(codes::syntax, in_quotes(number.word), " is not a number")
                       .with_fix("write a decimal such as 1.5e-3, and * for a product"));
  }
  return std::move(*exact);
}

}  // namespace

std::optional<Tensor> exact_number(std::string_view decimal) {
  const auto cut = parse_decimal(literal_format, decimal, Rounding::toward_zero);
  if (!cut) {
    return std::nullopt;
  }
  // Rounding to odd: the last bit remembers that something was cut off, so no false tie arises.
  return Tensor::scalar(literal_format,
                        cut->flags == Flags::none ? cut->word : cut->word.with_bit(0));
}

std::optional<Tensor> scalar_literal(const Expression& expression, const Variables& variables) {
  const std::string_view word = expression.word;
  if (expression.kind == Kind::number) {
    if (!expression.exact) {
      expression.exact = read_number(expression);
    }
    return expression.exact;
  }
  if (expression.kind == Kind::unary && word != "~") {
    const auto number = scalar_literal(expression.operands[0], variables);
    return number && word == "-" ? Arithmetic{}.negate(*number) : number;
  }
  // A bare `e` is too often a variable. Version 1 had no such constant, and ignored the prefix.
  if (expression.is_name("e") && expression.spelling == Expression::Spelling::prefixed &&
      !variables.is_upgrading()) {
    return exact_number(euler);
  }
  const bool is_named = word == "pi" || word == "inf" || word == "nan";
  if (expression.kind == Kind::name && is_named && !variables.knows(expression)) {
    return exact_number(word == "pi" ? pi : word);
  }
  return std::nullopt;
}

std::optional<Tensor> literal(const Expression& expression, const Variables& variables,
                              Graph& graph) {
  if (expression.is_computed) {
    return std::nullopt;
  }
  std::optional<Tensor> numbers;
  if (expression.kind == Kind::list) {
    numbers = list_literal(expression, variables, graph);
  } else if (expression.kind == Kind::call) {
    numbers = call_literal(expression, variables, graph);
  } else {
    numbers = scalar_literal(expression, variables);
  }
  expression.is_computed = !numbers;
  return numbers;
}

Tensor scalar_of(double value) {
  return Tensor::scalar(formats::float64, Word{std::bit_cast<std::uint64_t>(value)});
}

double nearest_double(const Tensor& scalar) {
  return scalar::to_double(scalar.element_type().format(), scalar.at(0));
}

}  // namespace ulpscope::formula
