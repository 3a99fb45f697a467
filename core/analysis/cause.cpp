#include "analysis/cause.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "analysis/cause_message.hpp"
#include "analysis/damage.hpp"
#include "analysis/iterations.hpp"
#include "analysis/wording.hpp"
#include "graph/dataflow.hpp"

namespace ulpscope {
namespace {

using enum Cause::Kind;

/// With half of the squared error, or with a quarter of it and no rival.
bool is_dominant(const std::vector<Suspect>& suspects, double error) {
  if (suspects.empty()) {
    return false;
  }
  const double effect = suspects[0].effect;
  const bool has_rival = suspects.size() > 1 && 2 * suspects[1].effect > effect;
  return effect * std::numbers::sqrt2 >= error || (2 * effect >= error && !has_rival);
}

Cause blame_first(Cause::Kind kind, const std::vector<Suspect>& suspects) {
  return {.kind = kind,
          .origin = suspects[0].origin,
          .runners_up = {suspects.begin() + 1, suspects.end()}};
}

Cause::Kind range_fault(const Inquiry& inquiry, OriginId origin) {
  const NodeStatistics& node = inquiry.column.nodes[origin];
  const Treatment& treatment = inquiry.column.treatments[origin];
  const auto quantisation =
      treatment.quantisation(false).or_else([&] { return treatment.quantisation(true); });
  // A scale that follows the values clips by a step at most. Its fault is to zero the small ones.
  const bool is_scaled = quantisation && quantisation->is_dynamic() && node.operands.count > 0;
  const bool overflows = is_scaled ? node.result.beyond() > 0 : node.overflows();
  return overflows ? overflow : underflow;
}

/// More range does not help, so the fault is where the first NaN or infinity that counts is born.
Cause blame_birth(Inquiry& inquiry, OriginId origin) {
  if (inquiry.column.nodes[origin].overflows()) {
    return {.kind = overflow, .origin = origin};
  }
  Cause cause{.kind = invalid, .origin = origin};
  if (const auto operand = worst_operand(inquiry, origin)) {
    cause.runners_up = search_roundings(inquiry, operand);
  }
  return cause;
}

/// Gives the effect of the node blamed, where that was measured.
Cause search(Inquiry& inquiry, double& effect) {
  const double error = inquiry.error();
  const std::vector<OriginId> trail = poison_trail(inquiry);
  std::vector<Suspect> narrow = search_ranges(inquiry);
  if (!narrow.empty() && (std::isinf(error) || 2 * narrow[0].effect >= error)) {
    effect = narrow[0].effect;
    return blame_first(range_fault(inquiry, narrow[0].origin), narrow);
  }
  if (!trail.empty()) {
    return blame_birth(inquiry, trail[0]);
  }
  const std::vector<Suspect> rounding = search_roundings(inquiry);
  if (!is_dominant(rounding, error) && !narrow.empty()) {
    // More range mends the output, so the harm is shared by several nodes that leave theirs.
    std::ranges::stable_sort(narrow, std::greater{}, &Suspect::effect);
    effect = narrow[0].effect;
    return blame_first(range_fault(inquiry, narrow[0].origin), narrow);
  }
  if (!is_dominant(rounding, error)) {
    return {.kind = spread, .runners_up = rounding};
  }
  effect = rounding[0].effect;
  Cause cause = blame_first(precision, rounding);
  cause.quantiser = examine_quantiser(inquiry, *cause.origin);
  if (cause.quantiser) {
    const auto& [zeroed, clipped] = std::pair{cause.quantiser->zeroed, cause.quantiser->clipped};
    if (std::max(zeroed.effect, clipped.effect) * std::numbers::sqrt2 >= effect) {
      cause.kind = zeroed.effect > clipped.effect ? underflow : overflow;
    }
  }
  return cause;
}

/// The first NaN on the way to an output, or failing that, the first finite value that is wrong.
std::optional<OriginId> first_symptom(const Inquiry& inquiry, const Cause& cause) {
  const std::vector<OriginId> trail = poison_trail(inquiry);
  const std::vector<bool> is_on_trail = mark_origins(*inquiry.program, trail);
  const auto found = std::ranges::find_if(cause.affected, [&](OriginId origin) {
    const NodeStatistics& node = inquiry.column.nodes[origin];
    return trail.empty() ? !node.is_poisoned() : is_on_trail[origin] && node.nans > 0;
  });
  return found != cause.affected.end() ? std::optional{*found} : std::nullopt;
}

}  // namespace

Cause find_cause(Inquiry& inquiry, double limit) {
  double effect = inquiry.error();
  Cause cause = search(inquiry, effect);
  if (cause.origin) {
    cause.affected = affected_by(inquiry, *cause.origin, limit);
    cause.shows_in = first_symptom(inquiry, cause);
  } else {
    cause.shows_in = first_amplifier(inquiry, limit);
  }
  cause.message = cause_message(inquiry, cause, effect);
  add_iteration(inquiry, cause);
  cause.runs = inquiry.runs();
  return cause;
}

Cause cause_in_weights(const Damage& damage) {
  return {.kind = weights,
          .message = text("The two files differ before anything is rounded: with this one's stored "
                          "weights and constants, ",
                          describe(damage), ".")};
}

Cause cause_of_refusal(const Origins& origins, const Diagnostic& refusal) {
  Cause cause{.kind = refused, .message = text("The run is stopped: ", refusal.message, ".")};
  const auto origin = std::ranges::find(origins, refusal.node, &Origin::name);
  if (origin != origins.end()) {
    cause.origin = origin - origins.begin();
    cause.message = wording::capitalised(
        text(wording::mention(*origin), " stops the run: ", refusal.message, "."));
  }
  return cause;
}

}  // namespace ulpscope
