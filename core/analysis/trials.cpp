#include "analysis/trials.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "analysis/quiet_run.hpp"
#include "engine/checker.hpp"
#include "engine/costs.hpp"
#include "engine/cut.hpp"
#include "engine/execution.hpp"
#include "graph/dataflow.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr TrialResult broken{infinity, {.error = infinity}};
constexpr Index most_bytes_remembered = Index{1} << 28;

}  // namespace

Trials::Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
               const Yardstick& yardstick, Limit limit)
    : program_{program},
      plan_{plan},
      samples_{samples},
      yardstick_{yardstick},
      limit_{limit},
      remembered_(samples.size()),
      order_(samples.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  const auto planned = apply_treatments(program, treatments_of(*program, plan), {}, &rounded_);
  if (planned) {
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

TrialResult Trials::attempt(std::span<const Site> kept) {
  const auto planned =
      apply_treatments(program_, treatments_of(*program_, plan_with(kept)), {}, &rounded_);
  if (!planned) {
    return broken;
  }
  const std::vector<bool> is_changed = find_dependents(*program_, mapped(kept, &Site::origin));
  SampleOutputs outputs(samples_.size());
  double worst = 0;
  for (auto sample = order_.begin(); sample != order_.end(); ++sample) {
    std::map<NodeId, Tensor> known;
    for (const auto& [id, value] : remembered_[*sample]) {
      const NodeId place = *planned->stored[id];
      if (!is_changed[id] && planned->program->nodes[place].type == value.type()) {
        known.emplace(place, value);
      }
    }
    const auto program = check(cut_at(*planned->program, known)).and_then(RunnableProgram::of);
    const auto found = program ? run_quietly(*program, samples_[*sample]) : std::nullopt;
    const Damage damage = found ? yardstick_.worst_in(*sample, *found, limit_) : broken.damage;
    worst = std::max(worst, found ? error_of(*found, *sample) : infinity);
    if (!damage.is_within_limit()) {
      std::rotate(order_.begin(), sample, sample + 1);
      return {worst, damage};
    }
    outputs[*sample] = *found;
  }
  return {worst, yardstick_.worst(outputs, limit_)};
}

TrialResult Trials::confirm(std::span<const Site> kept) const {
  const auto planned = plan_to_run(program_, plan_with(kept));
  SampleOutputs outputs;
  double worst = 0;
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    const auto found = planned ? run_quietly(planned->program, samples_[sample]) : std::nullopt;
    if (!found) {
      return broken;
    }
    worst = std::max(worst, error_of(*found, sample));
    outputs.push_back(*found);
  }
  return {worst, yardstick_.worst(outputs, limit_)};
}

double Trials::error_of(const std::vector<Tensor>& outputs, std::size_t sample) const {
  double largest = 0;
  for (std::size_t place = 0; place < outputs.size(); ++place) {
    const Distance distance = measure_distance(yardstick_.judged(outputs[place], place, sample),
                                               yardstick_.reference(place)[sample]);
    largest = std::max(largest, distance.relative_error());
  }
  return largest;
}

}  // namespace ulpscope
