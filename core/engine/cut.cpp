#include "engine/cut.hpp"

#include "graph/dataflow.hpp"
#include "ops/guard.hpp"

namespace ulpscope {

Program cut_at(const Program& program, const std::map<NodeId, Tensor>& known) {
  std::vector<bool> is_needed(program.nodes.size());
  const auto need = [&](const NodeIds& ids) {
    for (const NodeId id : ids) {
      is_needed[id] = true;
    }
  };
  need(program.inputs);
  need(program.outputs);
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    is_needed[id] = is_needed[id] || ops::is_guard(program.nodes[id]);
    if (is_needed[id] && !known.contains(id)) {
      need(program.nodes[id].parents);
    }
  }

  Program part{.origins = program.origins};
  NodeIds places(program.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (!is_needed[id]) {
      continue;
    }
    const Node& node = program.nodes[id];
    places[id] = part.nodes.size();
    if (known.contains(id) && node.kind != "input") {
      part.nodes.push_back({"const", {}, node.type, {}, node.origin, node.frame});
      part.payload[places[id]] = {{"value", {known.at(id)}}};
    } else {
      part.nodes.push_back(node);
      part.nodes.back().parents = renumbered(node.parents, places);
      if (const Weights& weights = program.weights_of(id); !weights.empty()) {
        part.payload[places[id]] = weights;
      }
    }
  }
  part.inputs = renumbered(program.inputs, places);
  part.outputs = renumbered(program.outputs, places);
  return part;
}

}  // namespace ulpscope
