#include "analysis/checkpoints.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/stops.hpp"
#include "engine/costs.hpp"
#include "graph/dataflow.hpp"
#include "precision/extremes.hpp"

namespace ulpscope {

Checkpoints::Checkpoints(const Planned& planned, Index budget)
    : is_wanted_(planned.stored.size()), values_(planned.stored.size()) {
  // What a tensor takes beyond its words.
  constexpr Index overhead = 256;
  const Program& program = *planned.program;
  const std::vector<bool> is_constant = find_constants(program);
  const NodeIds last_use = find_last_uses(program);
  // With a checkpoint before every `spacing` nodes, a value is kept if it is used past the next.
  for (std::size_t spacing = 1;; spacing += (spacing + 1) / 2) {
    Index bytes = 0;
    for (NodeId declared = 0; declared < is_wanted_.size(); ++declared) {
      const std::optional<NodeId>& id = planned.stored[declared];
      is_wanted_[declared] = id && !is_constant[*id] && program.nodes[*id].kind != "input" &&
                             (spacing == 1 || *id / spacing < last_use[*id] / spacing);
      bytes += is_wanted_[declared] ? byte_count(program.nodes[*id].type) + overhead : 0;
    }
    if (bytes <= budget) {
      return;
    }
  }
}

void Checkpoints::offer(NodeId declared, const Tensor& value) {
  if (wants(declared)) {
    values_[declared] = value;
  }
}

Execution Checkpoints::replay(const Planned& planned, std::span<const Tensor> arguments) const {
  Execution run{planned.program, arguments};
  run.ignore_flags();
  std::vector<bool> is_asked(planned.program->nodes.size());
  for (NodeId declared = 0; declared < values_.size(); ++declared) {
    if (const std::optional<NodeId>& id = planned.stored[declared]) {
      is_asked[*id] = true;
      if (values_[declared]) {
        run.assume(*id, *values_[declared]);
      }
    }
  }
  if (std::ranges::any_of(values_, [](const auto& value) { return value.has_value(); })) {
    run.evaluate_only(std::move(is_asked));
  }
  return run;
}

Execution Checkpoints::resume(const Planned& planned, std::span<const Tensor> arguments,
                              const std::vector<bool>& is_changed) const {
  const std::vector<Node>& nodes = planned.program->nodes;
  Execution run{planned.program, arguments};
  run.ignore_flags();
  std::vector<bool> is_asked(nodes.size());
  for (NodeId declared = 0; declared < is_changed.size(); ++declared) {
    const std::optional<NodeId>& id = planned.stored[declared];
    if (id && is_changed[declared]) {
      is_asked[*id] = true;
    } else if (id && wants(declared) && values_[declared] &&
               values_[declared]->element_type() == nodes[*id].type.element) {
      run.assume(*id, *values_[declared]);
    }
  }
  // A step that has no stored value and no reader may still refuse what it is given.
  for (NodeId id = 0; id < nodes.size(); ++id) {
    is_asked[id] = is_asked[id] || std::ranges::any_of(nodes[id].parents, [&](NodeId parent) {
                     return is_asked[parent];
                   });
  }
  run.evaluate_only(std::move(is_asked));
  return run;
}

void Checkpoints::forget(const std::vector<bool>& is_changed) {
  for (NodeId declared = 0; declared < values_.size(); ++declared) {
    if (is_changed[declared]) {
      values_[declared].reset();
    }
  }
}

std::vector<bool> Reruns::find_changes(const Treatments& treatments) const {
  if (treatments_.empty()) {
    return std::vector<bool>(declared_.nodes.size(), true);
  }
  std::vector<OriginId> changed;
  for (OriginId origin = 0; origin < treatments.size(); ++origin) {
    if (treatments[origin] != treatments_[origin]) {
      changed.push_back(origin);
    }
  }
  // What a constant's lowest and largest numbers become depends on the nodes that read it.
  const auto extremes_under = [this](const Treatments& all) {
    return Extremes{declared_,
                    [&all](const Node& node) -> const Treatment& { return all[node.origin]; }};
  };
  const Extremes before = extremes_under(treatments_);
  const Extremes after = extremes_under(treatments);
  for (NodeId id = 0; id < declared_.nodes.size(); ++id) {
    const Node& node = declared_.nodes[id];
    if (node.kind == "const" && node.type.element.is_float() && !after.agrees_with(before, id)) {
      changed.push_back(node.origin);
    }
  }
  return find_dependents(declared_, changed);
}

std::optional<std::vector<Tensor>> Reruns::run(const Planned& planned,
                                               const Treatments& treatments) {
  const std::vector<bool> is_changed = find_changes(treatments);
  if (treatments_.empty()) {
    checkpoints_ = {planned, budget_};
  }
  treatments_.clear();
  checkpoints_.forget(is_changed);
  std::optional<std::vector<Tensor>> outputs;
  std::ignore = stop_of([&] {
    Execution run = checkpoints_.resume(planned, arguments_, is_changed);
    for (NodeId id = 0; id < is_changed.size(); ++id) {
      if (is_changed[id] && checkpoints_.wants(id)) {
        checkpoints_.offer(id, run.advance_to(*planned.stored[id]));
      }
    }
    outputs = std::move(run).finish().outputs;
    treatments_ = treatments;
  });
  return outputs;
}

}  // namespace ulpscope
