#pragma once

// What plans need to know of the operators that multiply and sum.

#include <cstddef>

#include "graph/program.hpp"

namespace ulpscope {

/// A matrix product or a convolution.
bool is_product(const Node& node);

/// Whether an accumulator or an order can change the node's result.
bool has_sums(const Node& node);

/// The axes of a product's operand that it sums over, ending with the one along which blocks lie.
/// A stored weight counts as operand 1. Of a convolution's input they are the channels alone.
Indices summed_axes(const Node& product, std::size_t operand, Index rank);

}  // namespace ulpscope
