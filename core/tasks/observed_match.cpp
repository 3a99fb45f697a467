#include "tasks/observed_match.hpp"

#include <algorithm>
#include <cmath>

#include "support/figures.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace ulpscope {
namespace {

/// Two runs that round alike but sum in other orders lie about 1.4 of their errors apart.
constexpr double errors_apart = 3;
/// A few last places of float32, by which two maths libraries differ.
constexpr double always_near = 1e-6;
/// Unrelated outputs of one size are 1.4 apart, so from here on a plan's own error is no excuse.
constexpr double never_near = 0.5;

bool is_near(const PlanDistance& plan) {
  return plan.distance < never_near &&
         plan.distance <= std::max(errors_apart * plan.error, always_near);
}

template <class Predicate>
std::optional<std::size_t> nearest_that(std::span<const PlanDistance> plans, Predicate holds) {
  std::optional<std::size_t> nearest;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (holds(plans[i]) && (!nearest || plans[i].distance < plans[*nearest].distance)) {
      nearest = i;
    }
  }
  return nearest;
}

std::string at_distance_of(const PlanDistance& plan) {
  return text("at a distance of ", figure(plan.distance));
}

}  // namespace

ObservedMatch match_observed(std::span<const PlanDistance> plans) {
  const auto is_comparable = [](const PlanDistance& plan) { return std::isfinite(plan.distance); };
  ObservedMatch match{.distances = mapped(plans, &PlanDistance::distance),
                      .closest = nearest_that(plans, is_comparable),
                      .named = nearest_that(plans, is_near)};
  if (!match.closest) {
    match.message =
        "No plan matches these outputs: none has its NaNs and infinities in the same places.";
    return match;
  }
  const auto name_of = [&](std::size_t place) {
    return plans[place].name.empty() ? text("plan ", place + 1) : plans[place].name;
  };
  const PlanDistance& nearest = plans[*match.closest];
  if (match.named) {
    const PlanDistance& plan = plans[*match.named];
    match.message =
        text(plan.distance > nearest.distance ? "Of the plans that err this much, these" : "These",
             " outputs are closest to ", name_of(*match.named), ", ", at_distance_of(plan), ".");
  } else if (nearest.distance < never_near) {
    match.named = match.closest;
    match.message = text("No plan matches these outputs. The nearest, ", name_of(*match.named),
                         ", is ", at_distance_of(nearest), ", but is itself off by only ",
                         figure(nearest.error), ". Try a coarser plan or a narrower accumulator.");
  } else {
    match.message =
        text("No plan matches these outputs: even the nearest is ", at_distance_of(nearest),
             ". Check that they come from this model and these inputs, in the same layout.");
  }
  return match;
}

}  // namespace ulpscope
