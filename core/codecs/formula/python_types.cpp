#include "codecs/formula/python_types.hpp"

#include <algorithm>

#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

bool is_repetition(const Expression& list, const Expression& factor, Variables& variables) {
  return is_integer(factor, variables) && variables.known_number(factor) &&
         !is_scaling(list, factor, variables);
}

int depth_of_operation(const Expression& operation, Variables& variables) {
  if (operation.word != "+" && operation.word != "*") {
    return 0;
  }
  const int left = list_depth(operation.operands[0], variables);
  const int right = list_depth(operation.operands[1], variables);
  const std::size_t side = left > 0 ? 0 : 1;
  const bool gives_list =
      operation.word == "+"
          ? left > 0 && right > 0
          : (left > 0) != (right > 0) &&
                is_repetition(operation.operands[side], operation.operands[1 - side], variables);
  return gives_list ? std::max(left, right) : 0;
}

bool gives_integers(const Expression& call, Variables& variables) {
  const auto holds_integers = [&](const Expression& x) { return is_integer(x, variables); };
  if (is_one_of(call.word, {"len", "size", "shape", "argmax", "argmin", "count_nonzero"}) ||
      (call.word == "round" && call.spelling == Expression::Spelling::bare)) {
    return true;
  }
  if (call.operands.empty()) {
    return false;
  }
  if (is_one_of(call.word,
                {"arange", "maximum", "minimum", "clip", "dot", "matmul", "outer", "fmod"})) {
    return std::ranges::all_of(call.operands, holds_integers);
  }
  if (call.word == "full") {
    return holds_integers(call.operands.back());
  }
  return is_one_of(
             call.word,
             {"param",   "array",       "copy",     "abs",      "sign",    "floor",     "ceil",
              "sum",     "cumsum",      "max",      "min",      "reshape", "transpose", "tile",
              "repeat",  "concatenate", "stack",    "absolute", "amax",    "amin",      "concat",
              "flatten", "ravel",       "flip",     "square",   "prod",    "cumprod",   "diff",
              "trunc",   "zeros_like",  "ones_like"}) &&
         holds_integers(call.operands[0]);
}

}  // namespace

int list_depth(const Expression& expression, Variables& variables) {
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case Kind::list:
      return 1 + (operands.empty() ? 0 : list_depth(operands[0], variables));
    case Kind::name:
      return variables.knows(expression) ? variables.at(expression).list_depth : 0;
    case Kind::index:
      if (operands.size() != 2 || operands[1].is_name("None") || operands[1].is_name("newaxis")) {
        return 0;
      }
      return std::max(
          list_depth(operands[0], variables) - (operands[1].kind == Kind::slice ? 0 : 1), 0);
    case Kind::binary:
      return depth_of_operation(expression, variables);
    case Kind::call:
      return expression.is_call("copy") && expression.spelling == Expression::Spelling::method
                 ? list_depth(operands[0], variables)
                 : 0;
    default:
      return 0;
  }
}

bool is_integer(const Expression& expression, Variables& variables) {
  const auto holds_integers = [&](const Expression& x) { return is_integer(x, variables); };
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case Kind::number:
      return expression.word.find_first_of(".eE") == expression.word.npos;
    case Kind::name:
      return variables.knows(expression) && variables.at(expression).is_integer;
    case Kind::index:
      return holds_integers(operands[0]);
    case Kind::call:
      return gives_integers(expression, variables);
    case Kind::list:
      return std::ranges::all_of(operands, holds_integers);
    default:
      return is_one_of(expression.word, {"+", "-", "*", "//", "%", "**", "@"}) &&
             std::ranges::all_of(operands, holds_integers) &&
             (expression.word != "**" || variables.known_number(operands[1]).value_or(0) >= 0);
  }
}

bool is_scaling(const Expression& list, const Expression& factor, Variables& variables) {
  return !variables.is_python() && list.kind == Kind::name && variables.shape_of(list)[0] > 1 &&
         variables.known_number(factor).value_or(0) < 0;
}

bool is_list_operation(const Expression& expression, Variables& variables) {
  return expression.kind == Kind::binary && depth_of_operation(expression, variables) > 0;
}

}  // namespace ulpscope::formula
