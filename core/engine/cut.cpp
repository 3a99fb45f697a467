#include "engine/cut.hpp"

#include "graph/dataflow.hpp"
#include "ops/guard.hpp"

namespace ulpscope {
namespace {

Ancestry cut_to(const Program& program, const NodeIds& inputs, const NodeIds& outputs,
                const NodeIds& guards) {
  std::vector<bool> is_needed(program.nodes.size());
  const auto need = [&](const NodeIds& ids) {
    for (const NodeId id : ids) {
      is_needed[id] = true;
    }
  };
  need(inputs);
  need(outputs);
  need(guards);
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    if (is_needed[id]) {
      need(program.nodes[id].parents);
    }
  }

  Program part{.origins = program.origins};
  NodeIds sources;
  NodeIds places(program.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (!is_needed[id]) {
      continue;
    }
    const Node& node = program.nodes[id];
    places[id] = part.nodes.size();
    sources.push_back(id);
    part.nodes.push_back(node);
    part.nodes.back().parents = renumbered(node.parents, places);
    if (const Weights& weights = program.weights_of(id); !weights.empty()) {
      part.payload[places[id]] = weights;
    }
  }
  part.inputs = renumbered(inputs, places);
  part.outputs = renumbered(outputs, places);
  return {std::move(part), std::move(sources)};
}

}  // namespace

NodeIds find_nodes(const Program& program, std::string_view kind) {
  NodeIds ids;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (program.nodes[id].kind == kind) {
      ids.push_back(id);
    }
  }
  return ids;
}

NodeIds find_guards(const Program& program) { return find_nodes(program, ops::guard_kind); }

Program without_unused(const Program& program) {
  return cut_to(program, program.inputs, program.outputs, find_guards(program)).program;
}

Ancestry ancestry_of(const Program& program, const NodeIds& inputs, const NodeIds& outputs) {
  return cut_to(program, inputs, outputs, {});
}

}  // namespace ulpscope
