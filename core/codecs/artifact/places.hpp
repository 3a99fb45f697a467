#pragma once

// In an artifact, a random node draws from its seed plus its place: the number of operations
// before it once reductions and attention are expanded. In the graph, `seed` holds that sum.

#include <cstdint>

#include "codecs/artifact/arithmetic.hpp"
#include "graph/program.hpp"

namespace ulpscope::artifact {

/// How many places a node takes, other than a tuple or a selection from one.
inline Index places_taken(const Node& node) {
  if ((node.kind != "reduce_sum" && node.kind != "reduce_mean") || is_saved_as_call(node)) {
    return 1;
  }
  return std::ssize(node.list("axes")) * (node.flag("keepdim") ? 2 : 1);
}

/// Adds to the seed of a node that has one, modulo 2^64.
inline void shift_seed(Node& node, Index places) {
  if (node.kind == "rand_uniform" || node.kind == "bernoulli_mask") {
    const auto seed = static_cast<std::uint64_t>(node.integer("seed"));
    node.attributes.set("seed", static_cast<Index>(seed + static_cast<std::uint64_t>(places)));
  }
}

}  // namespace ulpscope::artifact
