#include "codecs/formula/variables.hpp"

#include <cmath>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/literals.hpp"
#include "codecs/formula/scanner.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

std::optional<double> combine(std::string_view symbol, double x, double y) {
  if (symbol == "+" || symbol == "-") {
    return symbol == "+" ? x + y : x - y;
  }
  if (symbol == "*" || symbol == "/") {
    return symbol == "*" ? x * y : x / y;
  }
  if (symbol == "%" || symbol == "//") {
    const double truncated = std::fmod(x, y);
    const double rest = truncated != 0 && (truncated < 0) != (y < 0) ? truncated + y : truncated;
    return symbol == "%" ? rest : std::round((x - rest) / y);
  }
  if (symbol == "**") {
    // The host's `pow` may differ in the last place.
    const Tensor power = Arithmetic{}.apply(Operation::power, {scalar_of(x), scalar_of(y)});
    return nearest_double(power);
  }
  return std::nullopt;
}

}  // namespace

Variables::Variables(std::string_view formula, bool is_upgrading)
    : formula_{formula}, is_python_{names_numpy(formula)}, is_upgrading_{is_upgrading} {}

Variable& Variables::at(const Expression& name) {
  if (name.spelling != Expression::Spelling::bare) {
    if (variables_.contains(name.word)) {
      rewrite(name.source, text(name.word), *this);
    }
    refuse(name,
           error(codes::invalid_parent, "a formula has no constant ", in_quotes(name.source)));
  }
  const auto found = variables_.find(name.word);
  if (found == variables_.end()) {
    std::vector<std::string> names{"pi", "inf", "nan"};
    for (const auto& [known, variable] : variables_) {
      names.emplace_back(known);
    }
    std::string fix = name.word == "e" ? "write np.e for 2.718..." : spelling_fix(name.word, names);
    if (find_function(name.word) != nullptr) {
      fix = text("call it, as in ", name.word, "(...)");
    }
    refuse(name, error(codes::invalid_parent, in_quotes(name.word), " has not been given a value")
                     .with_fix(std::move(fix)));
  }
  if (found->second.is_faulty) {
    throw FollowsFault{};
  }
  found->second.aliases.check_unchanged(name, *this);
  return found->second;
}

std::optional<Shape> Variables::known_shape(const Expression& call) {
  if (call.operands.size() != 1 || call.operands[0].kind != Kind::name) {
    return std::nullopt;
  }
  return shape_of(call.operands[0]);
}

Shape Variables::shape_of(const Expression& name) {
  const Variable& variable = at(name);
  if (const auto& items = variable.items) {
    return Shape{std::ssize(*items)} + (items->empty() ? Shape{} : items->front().shape());
  }
  return variable.value ? variable.value->shape() : Shape{};
}

std::optional<double> Variables::known_number(const Expression& expression) {
  const auto& operands = expression.operands;
  if (const auto literal = scalar_literal(expression, *this)) {
    return nearest_double(*literal);
  }
  if (expression.kind == Kind::name) {
    return at(expression).number;
  }
  if (expression.kind == Kind::unary && expression.word != "~") {
    const auto x = known_number(operands[0]);
    return x && expression.word == "-" ? std::optional{-*x} : x;
  }
  if (expression.kind == Kind::binary) {
    const auto x = known_number(operands[0]);
    const auto y = x ? known_number(operands[1]) : std::nullopt;
    return x && y ? combine(expression.word, *x, *y) : std::nullopt;
  }
  const bool is_extent = expression.kind == Kind::index;
  const auto shape =
      is_measure(expression) ? known_shape(is_extent ? operands[0] : expression) : std::nullopt;
  if (!shape) {
    return std::nullopt;
  }
  if (expression.is_call("size")) {
    return static_cast<double>(shape->element_count());
  }
  const Index axis = is_extent ? whole(operands[1]) : 0;
  return static_cast<double>((*shape)[checked_axis(axis, shape->rank())]);
}

double Variables::number(const Expression& expression) {
  const auto known = known_number(expression);
  if (!known || !std::isfinite(*known)) {
    refuse(expression,
           error(codes::invalid_attribute, in_quotes(expression.source),
                 " must be one finite number that is known before the run")
               .with_fix("use numbers, parameters, loop counters and the shapes of variables"));
  }
  return *known;
}

Index Variables::whole(const Expression& expression) {
  const double value = number(expression);
  if (value != std::floor(value) || std::abs(value) > static_cast<double>(Shape::max_volume)) {
    const std::string found = to_decimal(formats::float64, scalar_of(value).at(0));
    refuse(expression,
           error(codes::invalid_attribute, "expected a whole number up to 2^53, but found ", found)
               .expecting("a whole number", found));
  }
  return static_cast<Index>(value);
}

Indices Variables::wholes(const Expression& expression) {
  if (const auto shape = expression.is_call("shape") ? known_shape(expression) : std::nullopt) {
    return shape->extents();
  }
  if (expression.kind != Kind::list) {
    return {whole(expression)};
  }
  return mapped(expression.operands, [&](const Expression& item) { return whole(item); });
}

bool is_measure(const Expression& expression) {
  return expression.is_call("len") || expression.is_call("size") ||
         (expression.kind == Kind::index && expression.operands.size() == 2 &&
          expression.operands[0].is_call("shape"));
}

}  // namespace ulpscope::formula
