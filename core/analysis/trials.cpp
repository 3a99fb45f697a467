#include "analysis/trials.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "analysis/quiet_run.hpp"
#include "engine/checker.hpp"
#include "engine/costs.hpp"
#include "engine/cut.hpp"
#include "engine/execution.hpp"
#include "engine/obstacles.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Index most_bytes_remembered = Index{1} << 28;

}  // namespace

Trials::Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
               const SampleOutputs& reference)
    : program_{program},
      plan_{plan},
      samples_{samples},
      reference_{reference},
      remembered_(samples.size()),
      order_(samples.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  const auto planned = apply_treatments(program, treatments_of(*program, plan), rounded_);
  if (planned && find_obstacles(planned->program).empty()) {
    remember(*planned);
  }
}

void Trials::remember(const Planned& planned) {
  Index room = most_bytes_remembered;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    Execution run{planned.program, samples_[sample]};
    run.ignore_flags();
    // A run that is refused has still given the values before that.
    fault_of([&] {
      for (NodeId id = 0; id < planned.stored.size() && room > 0; ++id) {
        if (planned.stored[id] && !program_->nodes[id].parents.empty()) {
          const Tensor& value = run.advance_to(*planned.stored[id]);
          room -= byte_count(value.type());
          remembered_[sample].emplace(id, value);
        }
      }
    });
  }
}

Plan Trials::plan_with(std::span<const Site> kept) const {
  Plan plan = plan_;
  for (const Site& site : kept) {
    plan.keep.push_back(name_of(*program_->origins, site));
  }
  return plan;
}

std::vector<bool> Trials::find_changed(std::span<const Site> kept) const {
  std::vector<bool> is_touched(program_->origins->size());
  for (const Site& site : kept) {
    is_touched[site.origin] = true;
  }
  std::vector<bool> is_changed;
  for (const Node& node : program_->nodes) {
    is_changed.push_back(
        is_touched[node.origin] ||
        std::ranges::any_of(node.parents, [&](NodeId id) { return is_changed[id]; }));
  }
  return is_changed;
}

double Trials::error(std::span<const Site> kept, double enough) {
  const auto planned =
      apply_treatments(program_, treatments_of(*program_, plan_with(kept)), rounded_);
  if (!planned) {
    return infinity;
  }
  const std::vector<bool> is_changed = find_changed(kept);
  double worst = 0;
  for (auto sample = order_.begin(); sample != order_.end(); ++sample) {
    std::map<NodeId, Tensor> known;
    for (const auto& [id, value] : remembered_[*sample]) {
      const NodeId place = *planned->stored[id];
      if (!is_changed[id] && planned->program->nodes[place].type == value.type()) {
        known.emplace(place, value);
      }
    }
    worst = std::max(worst, error_of(check(cut_at(*planned->program, known)), *sample));
    if (worst > enough) {
      std::rotate(order_.begin(), sample, sample + 1);
      break;
    }
  }
  return worst;
}

double Trials::confirmed_error(std::span<const Site> kept) const {
  const auto planned = apply_plan(program_, plan_with(kept));
  double worst = 0;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    worst = std::max(worst, error_of(planned, sample));
  }
  return worst;
}

double Trials::error_of(const Outcome<CheckedProgram>& program, std::size_t sample) const {
  const auto outputs = program ? run_quietly(*program, samples_[sample]) : std::nullopt;
  return outputs ? largest_error(*outputs, reference_[sample]) : infinity;
}

}  // namespace ulpscope
