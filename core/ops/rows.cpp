#include "ops/rows.hpp"

#include <utility>

#include "ops/rules.hpp"

namespace ulpscope::ops {

Operators moving(Operators operators) {
  for (Operator& definition : operators) {
    definition.only_moves = true;
  }
  return operators;
}

Operator pointwise(std::string_view kind, std::string_view tag, std::string_view description,
                   std::size_t arity, Domain domain, std::function<Tensor(const Call&)> kernel) {
  return {.kind = kind,
          .tag = tag,
          .description = description,
          .parents = {arity},
          .domain = domain,
          .shape_rule = common_shape,
          .kernel = std::move(kernel),
          .is_elementwise = true};
}

std::function<Tensor(const Call&)> kernel_of(Operation operation) {
  return [operation](const Call& call) {
    return call.operands.size() == 1
               ? call.arithmetic.apply(operation, {call.operand()})
               : call.arithmetic.apply(operation, {call.operand(0), call.operand(1)});
  };
}

std::function<Tensor(const Call&)> kernel_of(scalar::Function function) {
  return
      [function](const Call& call) { return call.arithmetic.evaluate(function, call.operand()); };
}

}  // namespace ulpscope::ops
