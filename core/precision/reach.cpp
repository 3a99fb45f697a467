#include "precision/reach.hpp"

#include <algorithm>

#include "ops/table.hpp"
#include "precision/treatment.hpp"
#include "precision/weight_roles.hpp"

namespace ulpscope {
namespace {

struct Reach {
  bool has_products = false;
  bool has_operands = false;
  bool has_weights = false;
  std::optional<Origin> passed_over;

  void add(const Program& program, const WeightRoles& roles, const Node& node,
           const Precision& precision) {
    has_weights |= precision.reaches_tables && reads_table(program, node);
    const bool multiplies = is_product(node) && node.type.element.is_float();
    has_products |= multiplies;
    if (!multiplies || (precision.needs_weights && !roles.has_weight(node))) {
      return;
    }
    has_operands |= precision.operands.has_value();
    has_weights |=
        precision.weights && (node.parents.size() == 1 || roles.is_weight(node, 0, precision) ||
                              roles.is_weight(node, 1, precision));
  }
};

Reach reach_of(std::span<const CheckedProgram> programs, const Plan& plan) {
  Reach reach;
  for (const CheckedProgram& program : programs) {
    const WeightRoles roles{*program};
    const Treatments treatments = treatments_of(*program, plan);
    for (const Node& node : program->nodes) {
      const Precision& own = treatments[node.origin].precision;
      // A rule that spares a product is meant to, like keeping it.
      reach.add(*program, roles, node, plan.precision);
      reach.add(*program, roles, node, own);
      if (!reach.passed_over && is_product(node) && roles.passes_over(node, own)) {
        reach.passed_over = (*program->origins)[node.origin];
      }
    }
  }
  return reach;
}

}  // namespace

std::optional<Diagnostic> find_idle_quantisation(std::span<const CheckedProgram> programs,
                                                 const Plan& plan) {
  const auto asks_for = [&](std::optional<Quantisation> Precision::* setting) {
    const auto has_it = [&](const Precision& precision) {
      return (precision.*setting).has_value();
    };
    return has_it(plan.precision) || std::ranges::any_of(plan.rules, has_it, &NodeRule::precision);
  };
  if (!asks_for(&Precision::operands) && !asks_for(&Precision::weights)) {
    return std::nullopt;
  }
  const Reach reach = reach_of(programs, plan);
  if (reach.passed_over) {
    return error(codes::not_quantised, "weights= leaves the weight of ",
                 to_text(*reach.passed_over),
                 " as it is: a float format reaches a first operand only with products=weighted")
        .with_fix("add products=weighted")
        .at(*reach.passed_over);
  }
  if (!reach.has_products && !reach.has_weights) {
    return error(codes::not_quantised,
                 "the plan quantises matrix products and convolutions, and the model has none")
        .with_fix("choose a plan that only converts, such as float16");
  }
  if (asks_for(&Precision::operands) && !reach.has_operands) {
    return error(codes::not_quantised, "operands= reaches no product, and quantises nothing")
        .with_fix(plan.precision.needs_weights
                      ? "add products=all for products with no weight, or leave it out"
                      : "leave it out");
  }
  if (asks_for(&Precision::weights) && !reach.has_weights) {
    return error(codes::not_quantised,
                 "weights= finds no weight of a product, and quantises nothing")
        .with_fix("quantise both sides of each product with operands=, or leave it out");
  }
  return std::nullopt;
}

}  // namespace ulpscope
