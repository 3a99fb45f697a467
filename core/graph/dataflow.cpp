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
