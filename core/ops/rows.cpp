#include "ops/rows.hpp"

#include <utility>

#include "ops/rules.hpp"

namespace ulpscope::ops {

Operator general(std::string_view kind, std::string_view tag, std::string_view description,
                 Kernel kernel, Operator row) {
  row.kind = kind;
  row.tag = tag;
  row.description = description;
  row.parents = row.parents.least > 0 ? row.parents : ParentCount{1};
  row.shape_rule = row.shape_rule != nullptr ? row.shape_rule : common_shape;
  row.kernel = std::move(kernel);
  return row;
}

Operator movement(std::string_view kind, std::string_view tag, std::string_view description,
                  Kernel kernel, Operator row) {
  row.only_moves = true;
  row.domain = Domain::all;
  return general(kind, tag, description, std::move(kernel), std::move(row));
}

Operator view(std::string_view kind, std::string_view tag, std::string_view description,
              Kernel kernel, Operator row) {
  row.is_view = true;
  return movement(kind, tag, description, std::move(kernel), std::move(row));
}

Operator summing(std::string_view kind, std::string_view tag, std::string_view description,
                 Kernel kernel, Operator row) {
  row.sums = true;
  return general(kind, tag, description, std::move(kernel), std::move(row));
}

Operator pointwise(std::string_view kind, std::string_view tag, std::string_view description,
                   std::size_t arity, Domain domain, Kernel kernel, Operator row) {
  row.parents = {arity};
  row.is_elementwise = true;
  row.domain = domain;
  return general(kind, tag, description, std::move(kernel), std::move(row));
}

Kernel kernel_of(Operation operation) {
  return [operation](const Call& call) {
    return call.operands.size() == 1
               ? call.arithmetic.apply(operation, {call.operand()})
               : call.arithmetic.apply(operation, {call.operand(0), call.operand(1)});
  };
}

Kernel kernel_of(scalar::Function function) {
  return
      [function](const Call& call) { return call.arithmetic.evaluate(function, call.operand()); };
}

}  // namespace ulpscope::ops
