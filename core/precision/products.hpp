#pragma once

// What plans need to know of the operators that multiply and sum.

#include <cstddef>
#include <optional>

#include "graph/program.hpp"
#include "ops/quantise.hpp"

namespace ulpscope {

/// A matrix product or a convolution.
bool is_product(const Node& node);

/// Whether an accumulator or an order can change the node's result.
bool has_sums(const Node& node);

/// With the file's own types, operands in tf32 or bfloat16 and with no scale stand for what a
/// device does by default. A product that asks for a precision or an algorithm gets what it asks
/// for.
std::optional<Quantisation> as_product_allows(const Node& product, const Quantisation& operands);

/// The axes of a product's operand that it sums over, ending with the one along which blocks lie.
/// A stored weight counts as operand 1. Of a convolution's input they are the channels alone.
Indices summed_axes(const Node& product, std::size_t operand, Index rank);

}  // namespace ulpscope
