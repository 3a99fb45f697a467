#include "graph/dataflow.hpp"

#include <algorithm>

namespace ulpscope {

std::vector<bool> find_constants(const Program& program) {
  std::vector<bool> constants;
  const auto is_constant = [&](NodeId id) -> bool { return constants[id]; };
  for (const Node& node : program.nodes) {
    constants.push_back(node.kind != "input" && std::ranges::all_of(node.parents, is_constant));
  }
  return constants;
}

std::vector<bool> mark_origins(const Program& program, std::span<const OriginId> origins) {
  std::vector<bool> marks(program.origins->size());
  for (const OriginId origin : origins) {
    marks[origin] = true;
  }
  return marks;
}

std::vector<bool> find_dependents(const Program& program, std::span<const OriginId> origins) {
  const std::vector<bool> is_source = mark_origins(program, origins);
  std::vector<bool> dependents;
  const auto depends = [&](NodeId id) -> bool { return dependents[id]; };
  for (const Node& node : program.nodes) {
    dependents.push_back(is_source[node.origin] || std::ranges::any_of(node.parents, depends));
  }
  return dependents;
}

std::vector<bool> find_ancestors(const Program& program, NodeId last,
                                 bool (*is_barrier)(const Node&)) {
  std::vector<bool> is_ancestor(program.nodes.size());
  is_ancestor[last] = true;
  for (NodeId id = last + 1; id-- > 0;) {
    const Node& node = program.nodes[id];
    if (!is_ancestor[id] || (is_barrier != nullptr && is_barrier(node))) {
      continue;
    }
    for (const NodeId parent : node.parents) {
      is_ancestor[parent] = true;
    }
  }
  return is_ancestor;
}

NodeIds find_last_uses(const Program& program) {
  NodeIds last_uses(program.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    last_uses[id] = id;
    for (const NodeId parent : program.nodes[id].parents) {
      last_uses[parent] = id;
    }
  }
  return last_uses;
}

bool touches_floats(const Program& program, const Node& node) {
  const auto is_float = [&](NodeId id) { return program.nodes[id].type.element.is_float(); };
  return node.type.element.is_float() || std::ranges::any_of(node.parents, is_float);
}

NodeIds renumbered(NodeIds ids, const NodeIds& places) {
  for (NodeId& id : ids) {
    id = places[id];
  }
  return ids;
}

}  // namespace ulpscope
