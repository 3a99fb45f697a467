#include "analysis/inquiry.hpp"

#include <limits>

#include "engine/decisions.hpp"
#include "graph/dataflow.hpp"

namespace ulpscope {

double Inquiry::error_under(const Treatments& treatments) {
  const auto planned = apply_treatments(program, treatments);
  const auto outputs = planned ? reruns_.run(*planned, treatments) : std::nullopt;
  count_runs(1);
  return outputs ? error_of(*outputs) : std::numeric_limits<double>::infinity();
}

double Inquiry::error_keeping(std::span<const OriginId> origins) {
  Treatments treatments = column.treatments;
  for (const OriginId origin : origins) {
    treatments[origin].is_kept = true;
  }
  return error_under(treatments);
}

Execution Inquiry::reference_from(std::span<const OriginId> origins) const {
  Execution run = reference.checkpoints.at({0, 1}).resume(reference.planned, arguments,
                                                          find_dependents(*program, origins));
  waive_guards(run, *reference.planned.program);
  return run;
}

std::vector<OriginId> Inquiry::origins_in_order() const {
  std::vector<OriginId> order;
  std::vector<bool> is_listed(column.nodes.size());
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    const OriginId origin = program->nodes[id].origin;
    if (reference.planned.stored[id] && !is_listed[origin]) {
      order.push_back(origin);
      is_listed[origin] = true;
    }
  }
  return order;
}

void Inquiry::count_runs(int count) {
  runs_ += count;
  if (on_run_) {
    on_run_(runs_);
  }
}

}  // namespace ulpscope
