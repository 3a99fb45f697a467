// Comparing elements, and choosing between them.

#include <algorithm>

#include "ops/branch.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/order.hpp"
#include "ops/rows.hpp"
#include "ops/rules.hpp"
#include "tensor/movement.hpp"

namespace ulpscope::ops {
namespace {

void compare_types(const Check& check) {
  require_operand_type(check, 1, check.element(0));
  require_result_type(check, ElementType::boolean());
}

Tensor compare(const Call& call) {
  const auto comparison = static_cast<Comparison>(
      std::ranges::find(comparison_names, call.node.choice("comparison_direction")) -
      comparison_names.begin());
  if (!is_set(call.node, "total_order")) {
    return call.arithmetic.compare(call.operand(0), comparison, call.operand(1));
  }
  const ElementType& type = call.operand().element_type();
  return call.arithmetic.map({call.operand(0), call.operand(1)}, call.element(), [&](auto words) {
    const auto order = total_order_key(type, words[0]) <=> total_order_key(type, words[1]);
    return Rounded{Word{holds(comparison, order) ? 1U : 0U}};
  });
}

void require_scalar_or_shape(const Check& check, std::size_t operand, const Shape& shape) {
  if (check.shape(operand).rank() != 0) {
    require_shape(check, operand, shape);
  }
}

/// That of all the operands after the first.
Shape shape_of_choices(const Check& check) {
  for (std::size_t i = 2; i < check.operands.size(); ++i) {
    require_shape(check, i, check.shape(1));
  }
  return check.shape(1);
}

void require_types_of_choices(const Check& check) {
  for (std::size_t i = 1; i < check.operands.size(); ++i) {
    require_operand_type(check, i, check.node.type.element);
  }
}

Shape select_shape(const Check& check) {
  Shape shape = shape_of_choices(check);
  require_scalar_or_shape(check, 0, shape);
  return shape;
}

void select_types(const Check& check) {
  require_operand_type(check, 0, ElementType::boolean());
  require_types_of_choices(check);
}

Tensor select_kernel(const Call& call) {
  return select(call.operand(0), call.operand(1), call.operand(2));
}

Shape branch_shape(const Check& check) {
  require_scalar(check, 0, "selector");
  return shape_of_choices(check);
}

void branch_types(const Check& check) {
  if (!check.element().is_bool()) {
    require_integer_operand(check, 0);
  }
  require_types_of_choices(check);
}

Tensor take_branch(const Call& call) {
  const Tensor& selector = call.operand();
  if (selector.rank() == 0) {
    return call.operand(chosen_operand(selector, call.operands.size()));
  }
  // In a region, each element has a selector of its own.
  TensorBuffer result{call.element(), selector.shape()};
  for (Index i = 0; i < selector.element_count(); ++i) {
    const Tensor own = Tensor::scalar(selector.element_type(), selector.at(i));
    result.set(static_cast<std::size_t>(i),
               call.operand(chosen_operand(own, call.operands.size())).at(i));
  }
  return std::move(result).finish();
}

Shape clamp_shape(const Check& check) {
  require_scalar_or_shape(check, 0, check.shape(1));
  require_scalar_or_shape(check, 2, check.shape(1));
  return check.shape(1);
}

Tensor clamp(const Call& call) {
  const Tensor raised = call.arithmetic.maximum(call.operand(1), call.operand(0));
  return call.arithmetic.apply(Operation::minimum, {raised, call.operand(2)});
}

}  // namespace

Operators comparisons() {
  const std::vector<std::string> directions(comparison_names.begin(), comparison_names.end());
  return {
      pointwise("ulpscope.compare", "cmp",
                "Compares x with y. With a NaN only NE holds, unless the order is total", 2,
                Domain::all, compare,
                {.attributes = {{"comparison_direction", AttributeType::choice, false, directions},
                                {"total_order", AttributeType::boolean, true}},
                 .type_rule = compare_types,
                 .compares = true}),
      pointwise("ulpscope.select", "sel",
                "The second operand where the first is true, and the third elsewhere", 3,
                Domain::all, select_kernel,
                {.shape_rule = select_shape,
                 .type_rule = select_types,
                 .only_moves = true,
                 .positive = Positive::like_result,
                 .picks_from = PicksFrom::all_but_first}),
      movement(branch_kind, "if", "The value of the branch that a scalar picks", take_branch,
               {.parents = {2, ParentCount::unlimited},
                .shape_rule = branch_shape,
                .type_rule = branch_types,
                .is_elementwise = true}),
      pointwise("ulpscope.clamp", "clamp",
                "min(max(x, low), high), of the operands low, x and high", 3, Domain::all, clamp,
                {.shape_rule = clamp_shape, .picks_from = PicksFrom::all}),
  };
}

}  // namespace ulpscope::ops
