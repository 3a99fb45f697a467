#pragma once

#include <map>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// For each `ulpscope.branch` node of a run, the parent whose value it took.
using BranchChoices = std::map<NodeId, NodeId>;

/// By node id: whether the node is used, but only by branches that were not taken. This follows
/// from the graph alone, so it holds after any rewrite and in any saved form.
std::vector<bool> untaken_nodes(const Program& program, const BranchChoices& choices);

}  // namespace ulpscope
