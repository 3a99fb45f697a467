#include "codecs/formula/rewrites.hpp"

#include <algorithm>

#include "codecs/formula/literals.hpp"
#include "codecs/formula/variables.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

bool is_literal(const Expression& expression, const Variables& variables) {
  const auto is_item_literal = [&](const Expression& item) { return is_literal(item, variables); };
  return expression.kind == Kind::list ? std::ranges::all_of(expression.operands, is_item_literal)
                                       : scalar_literal(expression, variables).has_value();
}

/// The x of `x += y` cannot be rewritten until that is spelled `x = x + (y)`.
void spell_out_if_in_place(const Expression& operation, const Variables& variables) {
  if (operation.kind != Kind::binary) {
    return;
  }
  std::string_view rest{std::to_address(operation.word.end()),
                        std::to_address(operation.source.end())};
  if (rest.starts_with('=')) {
    rest.remove_prefix(rest.find_first_not_of("= \t"));
    const std::string_view target = operation.operands[0].source;
    rewrite(operation.source, text(target, " = ", target, " ", operation.word, " (", rest, ")"),
            variables);
  }
}

void set_beforehand(const Expression& target, const std::string& value,
                    const Variables& variables) {
  const std::string_view before{variables.formula().data(), std::to_address(target.source.begin())};
  const std::string_view indentation = before.substr(before.find_last_not_of(" \t") + 1);
  rewrite(target.source,
          text(target.operands[0].word, " = ", value, "\n", indentation, target.source), variables);
}

}  // namespace

void rewrite(std::string_view part, std::string replacement, const Variables& variables) {
  if (variables.is_upgrading()) {
    throw Rewrites{{part, std::move(replacement)}};
  }
}

void rewrite_as_tensor(const Expression& operation, const Expression& list,
                       const Variables& variables) {
  if (!variables.is_upgrading()) {
    return;
  }
  spell_out_if_in_place(operation, variables);
  // Neither adds a node, so the names that a stored plan keeps still stand for the same nodes.
  const std::string_view function = is_literal(list, variables) ? "array" : "copy";
  rewrite(list.source, text(function, "(", list.source, ")"), variables);
}

void rewrite_as_floats(const Expression& operation, const Variables& variables) {
  spell_out_if_in_place(operation, variables);
  const std::string_view operand = operation.operands[0].source;
  rewrite(operand, text("(1.0 * (", operand, "))"), variables);
}

void rewrite_variable_as_tensor(const Expression& target, const Variables& variables) {
  set_beforehand(target, text("array(", target.operands[0].word, ")"), variables);
}

void rewrite_variable_as_floats(const Expression& target, const Variables& variables) {
  set_beforehand(target, text(target.operands[0].word, " * 1.0"), variables);
}

void rewrite_as_copies(const std::set<const Expression*>& names, const Variables& variables) {
  if (!variables.is_upgrading() || names.empty()) {
    return;
  }
  Rewrites rewrites;
  for (const Expression* const name : names) {
    rewrites.push_back({name->source, text("copy(", name->source, ")")});
  }
  throw Rewrites{std::move(rewrites)};
}

}  // namespace ulpscope::formula
