#include "codecs/formula/evaluator.hpp"

#include "codecs/formula/literals.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

Site inside(const Site& whole, const Expression& part) {
  return {.expression = &part, .variable = whole.variable, .is_repeated = whole.is_repeated};
}

std::string_view place_of(std::string_view function) {
  if (function == "param") {
    return "outside any loop, as in n = param(8, 1, 64)";
  }
  if (function == "range") {
    return "in a loop, as in for i in range(8):, and arange makes a tensor";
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
  if (list.kind != Kind::list) {
    refuse(list, error(codes::invalid_attribute, "expected a list of tensors, such as [x, y]"));
  }
  Values values;
  for (const Expression& item : list.operands) {
    values.push_back(operand(whole, item));
  }
  return values;
}

Value Evaluator::read(const Site& site) {
  const Expression& name = *site.expression;
  Variable& variable = variables_.at(name);
  if (!variable.value && variable.pending) {
    variable.value = constant(variable.pending->first, variable.pending->second);
  }
  if (!variable.value) {
    const Values& pieces = variable.items.value();
    const Site own{&name, site.is_whole ? site.variable : name.word, true, site.is_repeated};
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
  call.ordinal = call_counts_[&function]++;
  return graph_.operation(site, function.name, call.operands, [&] { return function.lower(call); });
}

}  // namespace ulpscope::formula
