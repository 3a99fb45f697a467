#include "analysis/cause.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "analysis/accumulator_fault.hpp"
#include "analysis/cause_message.hpp"
#include "analysis/damage.hpp"
#include "analysis/iterations.hpp"
#include "analysis/wording.hpp"
#include "graph/dataflow.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

using enum Cause::Kind;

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

/// Its range alone must do much of the harm. A product's operands can be spared by keeping it, and
/// so that must help too.
std::optional<Cause> blame_range(Inquiry& inquiry, const RangeFault& fault, double limit) {
  const auto [origin, effect] = fault.suspect;
  const bool is_finite = std::isfinite(inquiry.error());
  if (is_finite && 2 * effect < inquiry.error()) {
    return std::nullopt;
  }
  const bool can_be_kept = is_finite && quantises_operands(inquiry.column, origin);
  const double left =
      can_be_kept ? inquiry.error_keeping({&origin, 1}) : error_with_range_from(inquiry, origin);
  if (can_be_kept && !inquiry.is_relief(left)) {
    return std::nullopt;
  }
  const bool has_rivals = left > limit && left > 2 * fault.error_with_range;
  return Cause{
      .kind = range_fault(inquiry, origin),
      .origin = origin,
      .runners_up = has_rivals ? other_range_faults(inquiry, fault) : std::vector<Suspect>{},
      .effect = effect,
      .error_if_spared = left};
}

/// No one node's range does half of the harm, and yet more range takes nearly all of it away. So it
/// is one fault in many places, as when each layer's norm overflows.
std::optional<Cause> blame_ranges(Inquiry& inquiry, const RangeFault& fault, double limit) {
  if (4 * fault.error_with_range > inquiry.error() ||
      quantises_operands(inquiry.column, fault.suspect.origin)) {
    return std::nullopt;
  }
  const auto [origin, effect] = first_harmful_range(inquiry, fault, limit);
  const Cause::Kind kind = range_fault(inquiry, origin);
  std::vector<OriginId> others = inquiry.origins_in_order();
  others.erase(others.begin(), std::ranges::find(others, origin) + 1);
  std::erase_if(others, [&](OriginId id) {
    const NodeStatistics& node = inquiry.column.nodes[id];
    return kind == overflow ? !node.overflows() : node.result.zeroed + node.result.subnormal == 0;
  });
  return Cause{.kind = kind,
               .origin = origin,
               .effect = effect,
               .accomplices = std::move(others),
               .error_if_spared = fault.error_with_range};
}

/// More range does not help, so the fault is where the first NaN or infinity that counts is born,
/// unless a constant was there to prevent it.
Cause blame_birth(Inquiry& inquiry, OriginId origin, Evidence& evidence) {
  if (auto fault = find_margin_fault(inquiry, origin)) {
    evidence.margin = fault->margin;
    return {.kind = fault->margin.rounded == 0 ? underflow : invalid,
            .origin = fault->margin.constant,
            .shows_in = origin,
            .accomplices = std::move(fault->accomplices),
            .error_if_spared = fault->error_if_spared};
  }
  if (inquiry.column.nodes[origin].overflows()) {
    return {.kind = overflow, .origin = origin};
  }
  evidence.operand = examine_birth(inquiry, origin).operand;
  return {.kind = invalid,
          .origin = origin,
          .runners_up = evidence.operand ? evidence.operand->movers : std::vector<Suspect>{}};
}

Cause blame_rounding(Inquiry& inquiry, const Blame& blame, const std::optional<RangeFault>& range) {
  const auto [origin, effect] = blame.suspects[0];
  Cause cause{.kind = precision,
              .origin = origin,
              .runners_up = {blame.suspects.begin() + 1, blame.suspects.end()},
              .effect = effect,
              .error_if_spared = blame.without_all};
  cause.accomplices = mapped(cause.runners_up, &Suspect::origin);
  cause.quantiser = examine_quantiser(inquiry, origin);
  if (cause.quantiser) {
    const auto& [zeroed, clipped] = std::pair{cause.quantiser->zeroed, cause.quantiser->clipped};
    if (std::max(zeroed.effect, clipped.effect) * std::numbers::sqrt2 >= effect) {
      cause.kind = zeroed.effect > clipped.effect ? underflow : overflow;
    }
  } else if (range && inquiry.column.nodes[origin].meets_range() &&
             2 * range->error_with_range <= inquiry.error()) {
    cause.kind = range_fault(inquiry, origin);
  }
  return cause;
}

Cause search(Inquiry& inquiry, double limit, Evidence& evidence) {
  evidence.range = search_ranges(inquiry);
  if (const std::optional<RangeFault>& fault = evidence.range) {
    if (auto cause = blame_range(inquiry, *fault, limit).or_else([&] {
          return blame_ranges(inquiry, *fault, limit);
        })) {
      return std::move(*cause);
    }
  }
  if (const std::vector<OriginId> trail = poison_trail(inquiry); !trail.empty()) {
    return blame_birth(inquiry, trail[0], evidence);
  }
  evidence.rounding = search_roundings(inquiry);
  Cause cause = evidence.rounding.is_confirmed
                    ? blame_rounding(inquiry, evidence.rounding, evidence.range)
                    : Cause{.kind = spread, .runners_up = evidence.rounding.suspects};
  std::ranges::stable_sort(cause.runners_up, std::greater{}, &Suspect::effect);
  return cause;
}

std::optional<Story> find_story(Inquiry& inquiry, const Cause& cause, const Evidence& evidence) {
  if (evidence.margin) {
    return story_of(*evidence.margin);
  }
  if (cause.kind == invalid) {
    return find_cancellation_before(inquiry, *cause.origin);
  }
  if (cause.kind == overflow) {
    return cause.quantiser ? std::nullopt : find_overflow_story(inquiry, *cause.origin);
  }
  if (auto lost =
          cause.kind == underflow ? find_lost_epsilon(inquiry, *cause.origin) : std::nullopt) {
    return lost;
  }
  const std::optional<OriginId> lead =
      cause.origin || cause.runners_up.empty() ? cause.origin : cause.runners_up[0].origin;
  if (auto outlier = lead ? find_outlier(inquiry, *lead) : std::nullopt) {
    return outlier;
  }
  if (cause.kind != precision && cause.kind != spread) {
    return std::nullopt;
  }
  return find_flipped_choices(inquiry, cause.origin)
      .or_else([&] { return find_large_phase(inquiry, cause.origin); })
      .or_else([&] { return cause.origin ? find_long_sum(inquiry, *cause.origin) : std::nullopt; })
      .or_else([&] { return find_cancellation(inquiry, cause.origin); })
      .or_else([&] { return find_build_up(inquiry, cause.origin); });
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
  if (auto cause = blame_accumulator(inquiry)) {
    return std::move(*cause);
  }
  Evidence evidence;
  Cause cause = search(inquiry, limit, evidence);
  if (cause.origin) {
    cause.affected = affected_by(inquiry, *cause.origin, limit);
    cause.shows_in = cause.shows_in ? cause.shows_in : first_symptom(inquiry, cause);
  } else {
    cause.shows_in = first_amplifier(inquiry, limit);
  }
  cause.story = find_story(inquiry, cause, evidence);
  cause.message = cause_message(inquiry, cause, evidence);
  add_iteration(inquiry, cause);
  cause.runs = inquiry.runs();
  return cause;
}

Cause cause_in_weights(const Damage& damage) {
  return {
      .kind = weights,
      .message = text("This model differs from its reference before anything is rounded: with its "
                      "own weights, constants and steps, ",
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
