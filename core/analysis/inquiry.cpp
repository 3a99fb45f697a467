#include "analysis/inquiry.hpp"

#include <limits>
#include <tuple>
#include <utility>

#include "engine/execution.hpp"
#include "engine/obstacles.hpp"

namespace ulpscope {

double Inquiry::error() const { return largest_error(column.outputs[0], reference.outputs[0]); }

double Inquiry::error_under(const Treatments& treatments) {
  double error = std::numeric_limits<double>::infinity();
  const auto planned = apply_treatments(program, treatments);
  if (planned && find_obstacles(planned->program).empty()) {
    // A run that is refused keeps the infinite error.
    std::ignore = fault_of([&] {
      Execution run{planned->program, arguments};
      run.ignore_flags();
      error = largest_error(std::move(run).finish().outputs, reference.outputs[0]);
    });
  }
  count_runs(1);
  return error;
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
