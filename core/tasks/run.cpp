#include "tasks/run.hpp"

#include <map>

#include "engine/interpreter.hpp"
#include "precision/apply.hpp"

namespace ulpscope {
namespace {

std::vector<NodeFlags> flags_by_origin(const Program& program, const Run& run) {
  std::map<OriginId, Flags> raised;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (run.node_flags[id] != Flags::none) {
      raised[program.nodes[id].origin] |= run.node_flags[id];
    }
  }
  std::vector<NodeFlags> named;
  named.reserve(raised.size());
  for (const auto& [origin, flags] : raised) {
    named.push_back({(*program.origins)[origin].name, flags});
  }
  return named;
}

}  // namespace

Outcome<RunReport> run_model(const Source& source, const InputRequest& inputs, const Plan& plan) {
  const Outcome<Prepared> prepared = prepare(source, inputs);
  if (!prepared) {
    return std::unexpected{prepared.error()};
  }
  const Outcome<CheckedProgram> planned = apply_plan(prepared->program, plan);
  if (!planned) {
    return std::unexpected{planned.error()};
  }
  return interpret(*planned, prepared->arguments).transform([&](const Run& run) {
    return RunReport{run.outputs, run.flags(), flags_by_origin(**planned, run), prepared->source};
  });
}

}  // namespace ulpscope
