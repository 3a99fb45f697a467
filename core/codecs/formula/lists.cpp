#include "codecs/formula/lists.hpp"

#include <algorithm>
#include <cmath>

#include "codecs/formula/literals.hpp"
#include "codecs/formula/python_types.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

bool is_fraction(const Expression& factor, Variables& variables) {
  const double number =
      factor.kind == Kind::number ? variables.known_number(factor).value_or(0) : 0;
  return number != std::floor(number);
}

std::string elementwise_fix(const Expression& list) {
  return text("write array(", list.kind == Kind::name ? list.word : "[...]",
              ") to work element by element");
}

}  // namespace

ListOperation list_operation(const Expression& operation, Variables& variables) {
  ListOperation parts;
  for (const Expression& operand : operation.operands) {
    if (list_depth(operand, variables) > 0) {
      parts.lists.push_back(&operand);
    } else {
      parts.count = std::max<Index>(variables.whole(operand), 0);
    }
  }
  const auto is_built = [&](const Expression* list) { return is_list_operation(*list, variables); };
  // The innermost goes first, and those around it are then operations on tensors.
  if (variables.is_upgrading() && std::ranges::none_of(parts.lists, is_built)) {
    rewrite_as_tensor(operation, *parts.lists[0], variables);
  }
  return parts;
}

void refuse_if_ambiguous(const Expression& operation, const ListOperation& parts,
                         const Values& lists) {
  if (lists.size() < parts.lists.size()) {
    return;
  }
  // One item, lengths that differ, or a list just repeated or joined show that Python's is meant.
  const auto is_built = [](const Expression* list) { return list->kind == Kind::binary; };
  const Index length = lists[0].shape()[0];
  const bool is_plain =
      length < 2 || length != lists.back().shape()[0] || std::ranges::any_of(parts.lists, is_built);
  if (is_plain && lists[0].rank() == lists.back().rank()) {
    return;
  }
  const bool joins = operation.word == "+";
  refuse(operation,
         error(codes::type_mismatch, "in Python, ",
               joins ? "+ joins two lists, and does not add their elements"
                     : "* repeats a list, and does not multiply its elements")
             .with_fix(text(elementwise_fix(*parts.lists[0]), ", or ",
                            joins ? "concatenate([x, y]) to join" : "tile(x, n) to repeat")));
}

void refuse_if_list_operator(const Expression& operation, const Values& operands,
                             Variables& variables) {
  const std::string_view symbol = operation.word;
  for (const std::size_t side : {0, 1}) {
    const Expression& list = operation.operands[side];
    const Expression& other = operation.operands[1 - side];
    if (list_depth(list, variables) == 0) {
      continue;
    }
    const bool meets_list = list_depth(other, variables) > 0;
    const bool meets_number = operands[1 - side].rank() == 0;
    const bool is_equality = symbol == "==" || symbol == "!=";
    if ((is_equality && (meets_list || meets_number)) ||
        (meets_list && is_one_of(symbol, {"<", "<=", ">", ">="}))) {
      rewrite_as_tensor(operation, list, variables);
      refuse(operation, error(codes::type_mismatch, "in Python, ", symbol,
                              " compares a list as a whole, and not its elements")
                            .with_fix(elementwise_fix(list)));
    }
    // Python refuses `[0.1] * 1e3`, which is surely meant to repeat.
    const bool is_one_item =
        list.kind == Kind::list && list.operands.size() == 1 && !is_fraction(other, variables);
    const bool is_count = !operands[1 - side].element().is_float() || is_integer(other, variables);
    if (symbol != "*" || !meets_number || !(is_one_item || is_count)) {
      continue;
    }
    const bool scales = is_scaling(list, other, variables);
    // A factor that is no literal may be a parameter, and change its sign.
    if (!scales || !scalar_literal(other, variables)) {
      rewrite_as_tensor(operation, list, variables);
    }
    if (!scales) {
      refuse(operation,
             error(codes::type_mismatch, "* repeats a list, as often as an integer says ",
                   "that is known before the run")
                 .with_fix(text(elementwise_fix(list), ", or tile(x, n) to repeat")));
    }
  }
}

}  // namespace ulpscope::formula
