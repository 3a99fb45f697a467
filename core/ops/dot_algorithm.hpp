#pragma once

// What a StableHLO file may say of how one product is to be computed.

#include <optional>

#include "ops/operator.hpp"

namespace ulpscope::ops {

/// An algorithm may name this format, though no tensor of StableHLO has it.
inline constexpr Format tf32 = Format::standard(8, 10);

/// The operands are rounded to `lhs` and `rhs`, and then multiplied and summed in `accumulator`.
struct DotAlgorithm {
  Format lhs;
  Format rhs;
  Format accumulator;
};

/// The optional attributes that hold an algorithm. Each names a format.
std::vector<AttributeSpec> with_algorithm(std::vector<AttributeSpec> attributes);

/// "HIGH" or "HIGHEST": how far a device may round float32 operands. No kernel rounds them.
AttributeSpec precision_attribute();

/// It calls `fail` if there is only a part of one.
std::optional<DotAlgorithm> algorithm_of(const Attributes& attributes);

/// Its formats all have names.
void set_algorithm(Attributes& attributes, const DotAlgorithm& algorithm);

Attributes without_algorithm(const Attributes& attributes);

}  // namespace ulpscope::ops
