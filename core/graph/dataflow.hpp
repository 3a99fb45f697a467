#pragma once

// What follows from the links between a program's nodes.

#include <span>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// By node id: whether the value is the same for all arguments.
std::vector<bool> find_constants(const Program& program);

/// By origin id: whether it is one of these.
std::vector<bool> mark_origins(const Program& program, std::span<const OriginId> origins);

/// By node id: whether the node is of one of these origins, or depends on one that is.
std::vector<bool> find_dependents(const Program& program, std::span<const OriginId> origins);

/// By node id: whether it is `last`, or reaches that without passing a node that `is_barrier`.
std::vector<bool> find_ancestors(const Program& program, NodeId last,
                                 bool (*is_barrier)(const Node&) = nullptr);

/// By node id: the last node that reads the value, or else the node itself.
NodeIds find_last_uses(const Program& program);

/// Whether the node gives or reads a float.
bool touches_floats(const Program& program, const Node& node);

/// Each id as `places` has it, for a rewrite that moves nodes.
NodeIds renumbered(NodeIds ids, const NodeIds& places);

}  // namespace ulpscope
