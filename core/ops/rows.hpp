#pragma once

// Short ways to write the rows of a family of operators.

#include <functional>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope::ops {

/// The same operators, marked as ones that only move words.
Operators moving(Operators operators);

/// An operator on `arity` operands of one shape and type.
Operator pointwise(std::string_view kind, std::string_view tag, std::string_view description,
                   std::size_t arity, Domain domain, std::function<Tensor(const Call&)> kernel);

/// Kernels that are one scalar operation on the node's operands.
std::function<Tensor(const Call&)> kernel_of(Operation operation);
std::function<Tensor(const Call&)> kernel_of(scalar::Function function);

}  // namespace ulpscope::ops
