#include "codecs/onnx/pruning.hpp"

#include "engine/checker.hpp"

namespace ulpscope::onnx {
namespace {

std::vector<bool> find_needed(const Program& program) {
  std::vector<bool> is_needed(program.nodes.size());
  const auto need = [&](const NodeIds& ids) {
    for (const NodeId id : ids) {
      is_needed[id] = true;
    }
  };
  need(program.inputs);
  need(program.outputs);
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    if (is_needed[id]) {
      need(program.nodes[id].parents);
    }
  }
  return is_needed;
}

}  // namespace

CheckedProgram without_unused_nodes(const CheckedProgram& program) {
  const std::vector<bool> is_needed = find_needed(*program);
  NodeIds new_ids(program->nodes.size());
  const auto renumbered = [&](NodeIds ids) {
    for (NodeId& id : ids) {
      id = new_ids[id];
    }
    return ids;
  };
  Program pruned{.origins = program->origins};
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    if (!is_needed[id]) {
      continue;
    }
    new_ids[id] = pruned.nodes.size();
    Node& node = pruned.nodes.emplace_back(program->nodes[id]);
    node.parents = renumbered(node.parents);
    if (const Weights& weights = program->weights_of(id); !weights.empty()) {
      pruned.payload[new_ids[id]] = weights;
    }
  }
  pruned.inputs = renumbered(program->inputs);
  pruned.outputs = renumbered(program->outputs);
  return check(std::move(pruned)).value();
}

}  // namespace ulpscope::onnx
