#include "codecs/formula/assignment.hpp"

#include <cmath>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/python_types.hpp"

namespace ulpscope::formula {
namespace {

Index rank_of(const Variable& variable) {
  if (variable.items) {
    return 1 + (variable.items->empty() ? 0 : variable.items->front().rank());
  }
  return variable.value ? variable.value->rank() : 0;
}

bool has_no_fraction(const Expression& expression, const Value& value, Variables& variables) {
  const auto number = variables.known_number(expression);
  return !value.element().is_float() || is_integer(expression, variables) ||
         (number && *number == std::floor(*number));
}

}  // namespace

void set_whole(const Statement& statement, Variable variable, Variables& variables) {
  const Expression& target = statement.target;
  variable.list_depth = list_depth(statement.value, variables);
  variable.is_integer = is_integer(statement.value, variables);
  if (const Index rank = rank_of(variable); rank > 0) {
    Aliases aliases = Aliases::of(statement.value, rank, variables);
    const bool is_list = variable.list_depth > 0;
    // Of a list, only what gives a list again is done in place.
    if (statement.is_in_place && is_list == (variables.at(target).list_depth > 0)) {
      const Aliases added = std::exchange(aliases, variables.at(target).aliases);
      aliases.hold(added);
      aliases.change(target, {});
      if (!is_list) {
        aliases.change_item(target);
      }
    }
    variable.aliases = std::move(aliases).or_new();
  }
  variables.set(target.word, std::move(variable));
}

void set_part(const Statement& statement, const Value& part, const Value& result,
              Variables& variables) {
  const Expression& target = statement.target;
  const Expression& name = target.operands[0];
  Variable& variable = variables.at(name);
  const bool is_list = variable.list_depth > 0;
  const bool is_whole = has_no_fraction(statement.value, part, variables);
  if (variable.is_integer && !is_whole && !is_list && variables.is_python()) {
    rewrite_variable_as_floats(target, variables);
    refuse(statement.value,
           error(codes::type_mismatch, "NumPy holds ", name.word,
                 " as integers, and would drop the fraction of this value")
               .with_fix(text("make ", name.word, " of floats, as with 1.0 for 1")));
  }
  const Index item_rank = target.operands.back().kind == Expression::Kind::slice ? 0 : part.rank();
  const Aliases item = Aliases::of(statement.value, item_rank, variables);
  variable.aliases.change(target, bounds_of_part(result.shape(), target, variables));
  if (!is_list || (statement.is_in_place && item_rank > 0)) {
    variable.aliases.change_item(target);
  } else {
    variable.aliases.hold(item);
  }
  variable = {.value = result,
              .list_depth = variable.list_depth,
              .is_integer = variable.is_integer && is_whole,
              .aliases = std::move(variable.aliases)};
}

void append_item(const Expression& name, const Expression& added, const Value& item,
                 Variables& variables) {
  Variable& list = variables.at(name);
  const Index end = std::ssize(list.items.value());
  list.list_depth = 1 + list_depth(added, variables);
  list.is_integer &= is_integer(added, variables);
  list.aliases.hold(Aliases::of(added, item.rank(), variables));
  list.aliases.change(name, {{end, end}});
  list.items->push_back(item);
  list.value.reset();
}

}  // namespace ulpscope::formula
