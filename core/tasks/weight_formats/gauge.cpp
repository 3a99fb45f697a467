#include "tasks/weight_formats/gauge.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace ulpscope::weight_formats {
namespace {

using enum Damage::Kind;

/// Sums of it must stay finite.
constexpr double harm_of_broken_run = 1e30;

Limit only_on(Damage::Kind measure, const TaskLimits& all) {
  return {.error = 0,
          .holds_error = false,
          .task = {.max_kl = measure == kl ? all.max_kl : std::nullopt,
                   .min_agreement = measure == agreement ? all.min_agreement : std::nullopt,
                   .min_cosine = measure == cosine ? all.min_cosine : std::nullopt}};
}

}  // namespace

Aim Aim::within(const Limit& limit) {
  const TaskLimits& task = limit.task;
  return {task.max_kl          ? kl
          : task.min_cosine    ? cosine
          : task.min_agreement ? agreement
                               : output,
          limit};
}

Aim Aim::suited_to(const Standard& standard) {
  const TaskLimits loosest{.max_kl = std::numeric_limits<float>::max(), .min_cosine = -1};
  const Limit none = only_on(output, loosest);
  const Yardstick& yardstick = *standard.yardstick;
  const auto places = std::views::iota(std::size_t{0}, yardstick.output_count());
  for (const Damage::Kind measure : {kl, cosine}) {
    const Limit limit = only_on(measure, loosest);
    const auto suits = [&](std::size_t place) {
      return yardstick.summarise(measure, place, standard.outputs, none).has_value();
    };
    // A search by the KL divergence of a detector's scores would give its boxes away.
    const auto is_left_out = [&](std::size_t place) { return yardstick.is_left_out(place, limit); };
    if (std::ranges::any_of(places, suits) && std::ranges::none_of(places, is_left_out)) {
      return {measure, limit};
    }
  }
  return {output, none};
}

double Aim::allowance() const {
  if (measure == output) {
    return limit.held_error();
  }
  return measure == kl
             ? *limit.task.max_kl
             : 1 - *(measure == cosine ? limit.task.min_cosine : limit.task.min_agreement);
}

Gauge::Gauge(Study& study, const Aim& aim)
    : prepared_{study.prepared()},
      yardstick_{*study.standard().yardstick},
      aim_{aim},
      trials_{prepared_.program, no_plan_,  prepared_.samples,
              yardstick_,        aim.limit, prepared_.variants} {
  yardstick_.require_fit(aim.limit.task);
}

Reading Gauge::read(const Plan& plan) {
  const std::optional<SampleOutputs> outputs =
      trials_.outputs_under(treatments_of(*prepared_.program, plan));
  const auto [error, damage] = trials_.judge(outputs);
  if (!std::isfinite(error) || !std::isfinite(damage.error)) {
    return {.harm = harm_of_broken_run, .damage = damage};
  }
  double amount = aim_.measure == output ? error : damage.error;
  if (aim_.measure != output && damage.kind != aim_.measure) {
    const Damage own = yardstick_.worst(*outputs, only_on(aim_.measure, aim_.limit.task));
    amount = own.kind == aim_.measure ? own.error : 0;
  }
  const double harm = aim_.measure == kl ? amount : harm_in(*outputs, error);
  return {amount, std::min(harm + harm_to_rest(*outputs), harm_of_broken_run), error, damage};
}

/// An output at its own limit on the error counts as much as the aim's measure at its limit.
double Gauge::harm_to_rest(const SampleOutputs& outputs) const {
  // An agreement of 100% allows nothing, and the other outputs must still count.
  constexpr double least_allowance = 1e-3;
  double squares = 0;
  for (std::size_t place = 0; aim_.limit.holds_rest && place < yardstick_.output_count(); ++place) {
    if (yardstick_.is_left_out(place, aim_.limit)) {
      squares += std::pow(yardstick_.judge(place, outputs, aim_.limit).worst.excess(), 2);
    }
  }
  return squares == 0 ? 0 : squares * std::max(aim_.allowance(), least_allowance);
}

/// Top classes change by leaps, and the worst row is another for each weight. Means do neither.
double Gauge::harm_in(const SampleOutputs& outputs, double relative_error) const {
  std::optional<double> harm;
  for (std::size_t place = 0; aim_.measure != output && place < yardstick_.output_count();
       ++place) {
    const Damage::Kind smooth = aim_.measure == cosine ? cosine : kl;
    if (const auto rows = yardstick_.summarise(smooth, place, outputs, aim_.limit)) {
      harm = harm.value_or(0) + rows->mean;
    }
  }
  return harm.value_or(relative_error * relative_error);
}

}  // namespace ulpscope::weight_formats
