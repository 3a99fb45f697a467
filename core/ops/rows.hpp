#pragma once

// Short ways to write the rows of a family of operators.

#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope::ops {

// In each of these, `row` says what else is true of the operator. Unless it says otherwise, there
// is one operand, whose shape the result has.

/// One that is none of the kinds below.
Operator general(std::string_view kind, std::string_view tag, std::string_view description,
                 Kernel kernel, Operator row);

/// It only moves words, of any type.
Operator movement(std::string_view kind, std::string_view tag, std::string_view description,
                  Kernel kernel, Operator row);

Operator view(std::string_view kind, std::string_view tag, std::string_view description,
              Kernel kernel, Operator row);

/// Its kernel calls `sum` or `contract`.
Operator summing(std::string_view kind, std::string_view tag, std::string_view description,
                 Kernel kernel, Operator row);

/// An operator on `arity` operands of one shape and type.
Operator pointwise(std::string_view kind, std::string_view tag, std::string_view description,
                   std::size_t arity, Domain domain, Kernel kernel, Operator row = {});

/// Kernels that are one scalar operation on the node's operands.
Kernel kernel_of(Operation operation);
Kernel kernel_of(scalar::Function function);

}  // namespace ulpscope::ops
