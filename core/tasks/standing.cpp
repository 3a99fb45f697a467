#include "tasks/standing.hpp"

#include <cmath>
#include <utility>

#include "support/figures.hpp"
#include "support/text.hpp"

namespace ulpscope {
namespace {

/// "86 of 200 decisions change, 12 of them near ties"
std::string changes_among(const Decisions& decisions) {
  const bool is_one = decisions.changed == 1;
  std::string change = decisions.count == 1
                           ? "the one decision changes"
                           : text(grouped(decisions.changed), " of ", grouped(decisions.count),
                                  " decisions ", is_one ? "changes" : "change");
  if (decisions.near_ties == 0) {
    return change;
  }
  if (decisions.near_ties == decisions.changed) {
    return text(change, is_one ? ", a near tie" : ", all near ties");
  }
  return text(change, ", ", grouped(decisions.near_ties), " of them ",
              decisions.near_ties == 1 ? "a near tie" : "near ties");
}

}  // namespace

Verdict verdict_on_output(Verdict on_all, const OutputQuality& output) {
  if (!output.distance.is_finite()) {
    return Verdict::not_finite;
  }
  if (output.damage.is_within_limit()) {
    const bool is_in_doubt = on_all == Verdict::unmeasured || on_all == Verdict::unquantised;
    return is_in_doubt ? on_all : Verdict::within;
  }
  return on_all == Verdict::usual ? on_all : Verdict::over;
}

std::string against_limit(double limit, const Damage& damage) {
  const bool is_met = damage.is_within_limit();
  if (damage.kind == Damage::Kind::kl) {
    return text(is_met ? "within" : "over", " KL ", as_typed(damage.limit));
  }
  if (damage.kind == Damage::Kind::agreement || damage.kind == Damage::Kind::cosine) {
    return text(is_met ? "meets " : "under ", Damage::kind_names[std::to_underlying(damage.kind)],
                " ", as_typed(1 - damage.limit));
  }
  // Beside limits on other measures, an output that they leave out has one of its own.
  const double held = std::isfinite(limit) ? limit : damage.limit;
  if (!std::isfinite(held)) {
    return is_met ? "finite, with no limit" : "over any limit";
  }
  return text(is_met ? "within " : "over ", as_typed(held));
}

std::string verdict_text(Verdict verdict, double limit, const Damage& damage) {
  switch (verdict) {
    case Verdict::within:
    case Verdict::over:
      return against_limit(limit, damage);
    case Verdict::usual:
      return text(against_limit(limit, damage), ", as is usual for the format");
    case Verdict::not_finite:
      return "not finite";
    case Verdict::refused:
      return "refused";
    case Verdict::unmeasured:
      return "not run on your data";
    case Verdict::diverged:
      return "changes a shape or branch";
    case Verdict::unquantised:
      return "not quantised";
  }
  std::unreachable();
}

std::string hidden_damage(const OutputQuality& output, std::string_view name, bool is_told) {
  const Damage& damage = output.damage;
  if (!output.distance.is_finite() || damage.is_within_limit()) {
    return "";
  }
  const bool is_of_all_decisions =
      (damage.kind == Damage::Kind::decisions || damage.kind == Damage::Kind::agreement) &&
      damage.index == Damage::all;
  std::string clauses;
  if (damage.kind != Damage::Kind::output && !is_of_all_decisions && !is_told) {
    clauses = describe(damage);
  }
  if (output.decisions && output.decisions->changed > 0) {
    clauses += text(clauses.empty() ? "" : ", and ", changes_among(*output.decisions));
  }
  return clauses.empty() ? "" : text("In `", name, "`, ", clauses, ".");
}

}  // namespace ulpscope
