#pragma once

// A module that takes its weights as arguments may write a layer as `x @ W` or as `W @ h`.

#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// Whether the product has a batch axis, which both its operands share.
bool is_batched(const Program& program, const Node& product);

/// By node id: whether it is an argument that stands as the weight in `W @ h`. `sources` has the
/// node whose floats each one only picks or rearranges.
std::vector<bool> find_leading_weights(const Program& program, const NodeIds& sources,
                                       const std::vector<bool>& is_constant);

}  // namespace ulpscope
