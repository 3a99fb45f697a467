#include "analysis/verdict/covering.hpp"

#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// Back through the nodes that keep every element. Two slices of one result say nothing of each
/// other.
NodeId whole_behind(const Program& program, NodeId id) {
  const auto keeps_all = [&](const Node& node) {
    return node.parents.size() == 1 && (is_conversion(node) || operator_of(node).is_view) &&
           node.type.shape.element_count() ==
               program.nodes[node.parents[0]].type.shape.element_count();
  };
  while (keeps_all(program.nodes[id])) {
    id = program.nodes[id].parents[0];
  }
  return id;
}

}  // namespace

std::vector<std::vector<std::size_t>> find_later_outputs(const Program& program) {
  const NodeIds wholes =
      mapped(program.outputs, [&](NodeId output) { return whole_behind(program, output); });
  std::vector<std::vector<std::size_t>> later(wholes.size());
  for (std::size_t reader = 0; reader < wholes.size(); ++reader) {
    const std::vector<bool> is_ancestor = find_ancestors(program, program.outputs[reader]);
    for (std::size_t place = 0; place < wholes.size(); ++place) {
      if (place != reader && is_ancestor[wholes[place]]) {
        later[place].push_back(reader);
      }
    }
  }
  return later;
}

}  // namespace ulpscope
