#include "analysis/trials.hpp"

#include <algorithm>
#include <limits>

#include "analysis/variants.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr TrialResult broken{infinity, {.error = infinity}};

}  // namespace

Trials::Trials(const CheckedProgram& program, const Plan& plan, const SampleOutputs& samples,
               const Yardstick& yardstick, Limit limit, std::span<const CheckedProgram> variants)
    : program_{program},
      plan_{plan},
      samples_{samples},
      yardstick_{yardstick},
      limit_{limit},
      variants_{variants} {
  const Index budget = most_bytes_remembered / std::ssize(samples);
  for (std::size_t sample = 0; sample < variants.size(); ++sample) {
    const Stack stack{.first = sample, .arguments = samples[sample]};
    series_.push_back({stack, {*variants[sample], stack.arguments, budget}, &variants[sample]});
  }
  if (variants.empty()) {
    for_each_stack(*program, samples, [&](const Stack& stack) {
      series_.push_back({stack, {*program, stack.arguments, budget}});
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

bool Trials::rerun(Series& series, const Planned& planned, const Treatments& treatments,
                   SampleOutputs& outputs) {
  const Outcome<Planned> own =
      series.variant != nullptr ? apply_treatments(*series.variant, treatments) : planned;
  const auto found = own ? series.reruns.run(*own, treatments) : std::nullopt;
  if (found) {
    std::ranges::move(series.stack.split(*own->program, own->program->outputs, *found),
                      &outputs[series.stack.first]);
  }
  return found.has_value();
}

TrialResult Trials::attempt(std::span<const Site> kept) {
  const Treatments treatments = treatments_of(*program_, plan_with(kept));
  const auto planned = apply_treatments(program_, treatments, {}, &rounded_);
  SampleOutputs outputs(samples_.size());
  for (auto series = series_.begin(); series != series_.end(); ++series) {
    const auto fail_with = [&](const TrialResult& result) {
      series_.splice(series_.begin(), series_, series);
      return result;
    };
    const Treatments& own =
        series->variant != nullptr ? treatments_of(**series->variant, plan_with(kept)) : treatments;
    if (!planned || !rerun(*series, *planned, own, outputs)) {
      return fail_with(broken);
    }
    for (Index i = 0; series_.size() > 1 && i < series->stack.count; ++i) {
      const std::size_t sample = series->stack.first + i;
      const Damage damage = yardstick_.worst_in(sample, outputs[sample], limit_);
      if (!damage.is_within_limit()) {
        return fail_with({error_of(outputs[sample], sample), damage});
      }
    }
  }
  return judge(std::move(outputs));
}

std::optional<SampleOutputs> Trials::outputs_under(const Treatments& treatments) {
  const auto planned = apply_treatments(program_, treatments);
  SampleOutputs outputs(samples_.size());
  const bool has_run = planned && std::ranges::all_of(series_, [&](Series& series) {
                         return rerun(series, *planned, treatments, outputs);
                       });
  return has_run ? std::optional{std::move(outputs)} : std::nullopt;
}

TrialResult Trials::confirm(std::span<const Site> kept) const {
  const auto planned = plan_to_run(program_, plan_with(kept));
  if (!planned) {
    return broken;
  }
  Column column{.planned = *planned, .plan = plan_with(kept)};
  run_variants(column, variants_, samples_);
  return column.refusal ? broken : judge(std::move(column.outputs));
}

TrialResult Trials::judge(const std::optional<SampleOutputs>& outputs) const {
  if (!outputs) {
    return broken;
  }
  double worst = 0;
  for (std::size_t sample = 0; sample < outputs->size(); ++sample) {
    worst = std::max(worst, error_of((*outputs)[sample], sample));
  }
  return {worst, yardstick_.worst(*outputs, limit_)};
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
