#include "engine/branches.hpp"

namespace ulpscope {

std::vector<bool> untaken_nodes(const Program& program, const BranchChoices& choices) {
  std::vector<bool> is_untaken(program.nodes.size());
  for (const Node& node : program.nodes) {
    for (const NodeId parent : node.parents) {
      is_untaken[parent] = true;
    }
  }
  for (const NodeId output : program.outputs) {
    is_untaken[output] = false;
  }
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    if (is_untaken[id]) {
      continue;
    }
    const NodeIds& parents = program.nodes[id].parents;
    const auto choice = choices.find(id);
    for (const NodeId needed :
         choice == choices.end() ? parents : NodeIds{parents[0], choice->second}) {
      is_untaken[needed] = false;
    }
  }
  return is_untaken;
}

}  // namespace ulpscope
