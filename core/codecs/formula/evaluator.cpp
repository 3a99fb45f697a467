#include "codecs/formula/evaluator.hpp"

#include "codecs/formula/lists.hpp"
#include "codecs/formula/literals.hpp"
#include "codecs/formula/python_types.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

Site inside(const Site& whole, const Expression& part) {
  return {.expression = &part, .variable = whole.variable};
}

std::string_view place_of(std::string_view function) {
  if (function == "param") {
    return "outside any loop, as in n = param(8, 1, 64)";
  }
  if (function == "range") {
    return "in a loop, as in for i in range(8):, and arange makes a tensor";
  }
  if (function == "append") {
    return "as a line of its own, as in path.append(x), and concatenate joins tensors";
  }
  return function == "shape" ? "for a size, as in ones(x.shape) or x.shape[0]"
                             : "as a line of its own";
}

}  // namespace

Value Evaluator::evaluate(const Site& site) {
  const Expression& expression = *site.expression;
  if (const auto numbers = literal(expression, variables_, graph_)) {
    return constant(site, *numbers);
  }
  if (is_measure(expression)) {
    return constant(site, scalar_of(variables_.number(expression)));
  }
  if (expression.kind == Kind::name) {
    const Value value = read(site);
    const bool is_named = !site.is_whole || variables_.at(expression).items;
    return is_named ? value : graph_.operation(site, "copy", {value}, [&] { return value; });
  }
  if (expression.kind == Kind::list) {
    const Values pieces = items(site, expression);
    return graph_.operation(site, "stack", pieces, [&] { return stack(pieces, 0); });
  }
  if (expression.kind == Kind::index) {
    const Value x = operand(site, expression.operands[0]);
    return graph_.operation(site, "index", {x},
                            [&] { return read_part(x, expression, variables_); });
  }
  if (is_list_operation(expression, variables_)) {
    return combine_lists(site, true);
  }
  // No value here is ever changed, so a copy needs no node of its own.
  if (expression.is_call("copy") && expression.operands.size() == 1 &&
      expression.operands[0].keyword.empty()) {
    return evaluate({expression.operands.data(), site.variable, site.is_whole});
  }
  // Nobody makes an array of what is one already.
  if (expression.is_call("array") && expression.operands.size() == 1 &&
      is_list_operation(expression.operands[0], variables_)) {
    const Value list = combine_lists(inside(site, expression.operands[0]), false);
    return graph_.operation(site, "array", {list}, [&] { return list; });
  }
  return apply(site, expression.kind == Kind::call
                         ? function_called(expression)
                         : function_of_operator(expression.word, expression.operands.size()));
}

Value Evaluator::operand(const Site& whole, const Expression& part) {
  return evaluate(inside(whole, part));
}

Values Evaluator::items(const Site& whole, const Expression& list) {
  if (list.kind == Kind::name) {
    if (const auto& collected = variables_.at(list).items) {
      return *collected;
    }
  }
  if (is_list_operation(list, variables_)) {
    const auto [lists, count] = list_operation(list, variables_);
    Values once;
    for (const Expression* const part : lists) {
      once.append_range(items(whole, *part));
    }
    const Index total = saturating_multiply(std::ssize(once), count);
    graph_.spend_steps(static_cast<std::size_t>(std::min<Index>(total, INT32_MAX)) / 2);
    Values values;
    while (std::ssize(values) < total) {
      values.append_range(once);
    }
    return values;
  }
  if (list.kind != Kind::list) {
    refuse(list, error(codes::invalid_attribute, "expected a list of tensors, such as [x, y]"));
  }
  return mapped(list.operands, [&](const Expression& item) { return operand(whole, item); });
}

Value Evaluator::read(const Site& site) {
  const Expression& name = *site.expression;
  Variable& variable = variables_.at(name);
  if (!variable.value && variable.pending) {
    variable.value = constant(variable.pending->first, variable.pending->second);
  }
  if (!variable.value) {
    const Values& pieces = variable.items.value();
    const Site own{&name, site.is_whole ? site.variable : name.word, true};
    variable.value = graph_.operation(own, "stack", pieces, [&] { return stack(pieces, 0); });
  }
  return *variable.value;
}

Value Evaluator::constant(const Site& site, const Tensor& exact) {
  return graph_.operation(site, "constant", {}, [&] {
    graph_.spend_elements(exact.element_count());
    return graph_.constant(exact);
  });
}

Value Evaluator::combine_lists(const Site& site, bool may_be_elementwise) {
  const ListOperation parts = list_operation(*site.expression, variables_);
  Values lists;
  for (const Expression* const list : parts.lists) {
    // An empty list has no shape for its items, and adds none.
    const bool is_empty = list->kind == Kind::name
                              ? variables_.shape_of(*list)[0] == 0
                              : list->kind == Kind::list && list->operands.empty();
    if (!is_empty) {
      const bool is_built = is_list_operation(*list, variables_);
      lists.push_back(is_built ? combine_lists(inside(site, *list), may_be_elementwise)
                               : operand(site, *list));
    }
  }
  if (may_be_elementwise) {
    refuse_if_ambiguous(*site.expression, parts, lists);
  }
  if (lists.empty()) {
    return constant(site, Tensor::splat(formats::float64, {0}, {}));
  }
  if (parts.lists.size() == 1) {
    return graph_.operation(site, "tile", lists,
                            [&] { return repeated(lists[0], 0, 0, parts.count); });
  }
  return graph_.operation(site, "concatenate", lists,
                          [&] { return arrays::concatenate(of_one_type(lists), 0); });
}

Value Evaluator::apply(const Site& site, const Function& function) {
  const Expression& expression = *site.expression;
  if (!function.lower) {
    refuse(expression,
           error(codes::syntax, function.name, " stands only ", place_of(function.name)));
  }
  Call call{graph_, variables_, expression};
  for (const Expression* const given : bind_arguments(function, call)) {
    call.operands.append_range(function.operand_count == Function::list
                                   ? items(site, *given)
                                   : Values{operand(site, *given)});
  }
  if (expression.kind == Kind::binary) {
    refuse_if_list_operator(expression, call.operands, variables_);
  }
  call.ordinal = call_counts_[&function]++;
  return graph_.operation(site, function.name, call.operands, [&] { return function.lower(call); });
}

}  // namespace ulpscope::formula
