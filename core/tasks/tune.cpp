#include "tasks/tune.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "analysis/stops.hpp"
#include "analysis/trials.hpp"
#include "analysis/tuning.hpp"
#include "precision/unrounded.hpp"
#include "support/argument_error.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"
#include "tasks/chosen_outputs.hpp"
#include "tasks/compare.hpp"

namespace ulpscope {
namespace {

using enum TuneReport::Result;

/// The cause and its runners-up, or else the outputs.
std::vector<OriginId> suspects_of(const Program& program, const std::optional<Cause>& cause) {
  std::vector<OriginId> suspects;
  if (cause && cause->origin) {
    suspects.push_back(*cause->origin);
  }
  if (cause && cause->shows_in) {
    suspects.push_back(*cause->shows_in);
  }
  if (cause && (cause->kind == Cause::Kind::invalid || !cause->origin)) {
    std::ranges::transform(cause->runners_up, std::back_inserter(suspects), &Suspect::origin);
  }
  if (suspects.empty()) {
    for (const NodeId output : program.outputs) {
      suspects.push_back(program.nodes[output].origin);
    }
  }
  return suspects;
}

/// Those of the worst sample come first. Other samples may take branches with sites of their own.
std::vector<Site> sites_of(const Prepared& prepared, const PlanReport& report) {
  const Program& worst = *program_of(prepared, report.worst_sample);
  const std::vector<OriginId> suspects = suspects_of(worst, report.cause);
  std::vector<Site> sites = sites_near(worst, suspects);
  const auto name = [&](const Site& site) { return name_of(*worst.origins, site); };
  std::set<std::string> names{std::from_range, mapped(sites, name)};
  for (const CheckedProgram& variant : prepared.variants) {
    for (const Site& site : sites_near(*variant, suspects)) {
      if (names.insert(name(site)).second) {
        sites.push_back(site);
      }
    }
  }
  return sites;
}

/// A cause that stands for the nodes which the caller suspects.
Cause cause_among(const Origins& origins, const std::vector<std::string>& names) {
  const auto suspect_named = [&](const std::string& name) {
    const auto found = std::ranges::find(
        origins, name, [](const Origin& origin) { return name_text(origin.name); });
    if (found == origins.end()) {
      throw ArgumentError{text("the model has no node called ", in_quotes(name))};
    }
    return Suspect{static_cast<OriginId>(found - origins.begin())};
  };
  return {.kind = Cause::Kind::spread, .runners_up = mapped(names, suspect_named)};
}

/// The plan as it is. What the request knows already is not computed again.
Outcome<CompareReport> diagnose(const Prepared& prepared, const TuneRequest& request,
                                const std::optional<Original>& original) {
  const CompareRequest diagnosis{.plans = {request.plan},
                                 .measure = request.measure,
                                 .causes = request.suspects.empty() ? Causes::all : Causes::none,
                                 .measures_nodes = false,
                                 .warns_of_overflows = false};
  const Model no_stored_outputs;
  Outcome<CompareReport> comparison =
      Study::of(no_stored_outputs, prepared, request.measure, original).and_then([&](Study study) {
        if (request.reference_run) {
          study.adopt(*request.reference_run);
        }
        return compare_in(study, diagnosis);
      });
  if (comparison && !request.suspects.empty()) {
    comparison->plans[0].cause = cause_among(*comparison->origins, request.suspects);
  }
  return comparison;
}

class Tuner {
 public:
  Tuner(const Prepared& prepared, const TuneRequest& request, const CompareReport& comparison)
      : program_{*prepared.program},
        request_{request},
        is_reference_finite_{comparison.reference.is_finite()},
        trials_{prepared.program,          request.plan,
                prepared.samples,          *comparison.yardstick,
                comparison.plans[0].limit, prepared.variants},
        limit_text_{describe(comparison.plans[0].limit)},
        sites_{sites_of(prepared, comparison.plans[0])},
        report_{.limit = comparison.plans[0].limit.held_error(), .inputs = comparison.inputs} {
    std::erase_if(sites_, [&](const Site& site) {
      return std::ranges::contains(request.plan.keep, name_of(*program_.origins, site));
    });
  }

  TuneReport run() && {
    before_ = trials_.judge(trials_.outputs_under(treatments_of(program_, request_.plan)));
    report_.error_before = before_.error;
    report_.damage_before = before_.damage;
    report_.cost_before = cost_of(program_, treatments_of(program_, request_.plan));
    adopt({}, before_);
    if (!is_reference_finite_) {
      report_.result = impossible;
      report_.message = message();
      return std::move(report_);
    }

    const auto [best, is_complete] = search_small_selection(
        sites_.size(), [this](const Selection& selection) { return judge(selection); });
    if (best && !best->empty()) {
      const std::vector<Site> kept = sites_in(*best);
      adopt(kept, trials_.confirm(kept));
    }
    if (is_complete) {
      report_.result = report_.result == sufficient ? minimal : impossible;
    }
    report_.message = message();
    return std::move(report_);
  }

 private:
  /// In the order of the file.
  [[nodiscard]] std::vector<Site> sites_in(const Selection& selection) const {
    std::vector<Site> sites = mapped(selection, [&](std::size_t place) { return sites_[place]; });
    std::ranges::stable_sort(sites, {}, &Site::origin);
    return sites;
  }

  /// Makes this set the answer so far.
  void adopt(const std::vector<Site>& kept, const TrialResult& trial) {
    report_.result = trial.damage.is_within_limit() ? sufficient : unfinished;
    report_.keep = mapped(kept, [&](const Site& site) { return name_of(*program_.origins, site); });
    kept_ = kept;
    report_.plan = trials_.plan_with(kept);
    report_.error = trial.error;
    report_.damage = trial.damage;
    report_.cost = cost_of(program_, treatments_of(program_, report_.plan));
  }

  std::optional<bool> judge(const Selection& selection) {
    report_.message = message();
    if (report_.trials >= request_.budget ||
        (request_.on_progress && !request_.on_progress(report_))) {
      return std::nullopt;
    }
    ++report_.trials;
    const std::vector<Site> sites = sites_in(selection);
    const TrialResult trial = sites.empty() ? before_ : trials_.attempt(sites);
    if (trial.damage.is_within_limit()) {
      adopt(sites, trial);
    }
    return trial.damage.is_within_limit();
  }

  [[nodiscard]] std::string why_impossible() const {
    if (!is_reference_finite_) {
      return "the reference itself is not finite.";
    }
    const Damage floor = trials_.confirm(sites_).damage;
    if (!std::isfinite(floor.error)) {
      return "with everything kept the run still breaks. The model needs a wider format.";
    }
    const bool is_quantised =
        request_.measure.reference_model != nullptr || has_own_roundings(program_);
    return text("with everything kept ",
                floor.kind == Damage::Kind::output ? "the error is still " + proportion(floor.error)
                                                   : describe(floor),
                is_quantised
                    ? ". Keeping a node does not undo the weights or the saved roundings of the "
                      "file's own, so tune the original model."
                    : ". The limit is too tight for float32, or the model needs a wider format.");
  }

  [[nodiscard]] std::string effect(const std::string& limit) const {
    const Damage& before = before_.damage;
    if (!std::isfinite(before.error)) {
      return text("fixes the run, with an error of ", proportion(report_.error), ", within ",
                  limit);
    }
    if (before.kind == Damage::Kind::output && report_.error <= report_.limit &&
        std::isfinite(report_.limit)) {
      return text("takes the error from ", proportion(before_.error), " to ",
                  proportion(report_.error), ", within ", limit);
    }
    const std::string reached =
        before.kind >= Damage::Kind::kl ? text(": ", describe(report_.damage)) : "";
    return text("meets ", limit, reached, kept_.size() == 1 ? ". Without it, " : ". Without them, ",
                describe(before));
  }

  [[nodiscard]] std::string remedy() const {
    const Index pairs = std::ranges::count_if(sites_, &Site::is_quantiser);
    const Index left_out = std::ranges::count_if(kept_, &Site::is_quantiser);
    const std::string keeping =
        text(std::ssize(kept_) - left_out, " of ", grouped(std::ssize(sites_) - pairs),
             " nodes and weights in float32");
    if (left_out == 0) {
      return "Keeping " + keeping;
    }
    return text("Leaving out ", left_out, " of ", counted(pairs, "quantise-dequantise pair"),
                left_out < std::ssize(kept_) ? " and keeping " + keeping : "");
  }

  [[nodiscard]] std::string message() const {
    const std::string& limit = limit_text_;
    if (report_.result == impossible) {
      return text("No set kept in float32 meets ", limit, ": ", why_impossible());
    }
    if (report_.result == unfinished) {
      return text("The search ended after ", counted(report_.trials, "trial"),
                  ", before it had met ", limit, ".");
    }
    if (report_.keep.empty()) {
      return text("The plan meets ", limit, " as it is.");
    }
    const std::string_view assurance = kept_.size() == 1 ? "" : " None of them can be dropped.";
    return text(
        remedy(), " ", effect(limit), ".",
        report_.result == minimal ? assurance : " The search ended early, so fewer may do.");
  }

  const Program& program_;
  const TuneRequest& request_;
  bool is_reference_finite_;
  Trials trials_;
  std::string limit_text_;
  std::vector<Site> sites_;
  /// Those of the answer so far.
  std::vector<Site> kept_;
  TrialResult before_{};
  TuneReport report_;
};

}  // namespace

Outcome<TuneReport> tune_model(const Source& source, const TuneRequest& request) {
  return prepare(source, request.inputs, LabelUse::read, request.measure.leader())
      .and_then([&](const Prepared& whole) -> Outcome<TuneReport> {
        if (auto unused = find_unused_data(whole.report)) {
          return refusal(std::move(*unused));
        }
        if (auto idle = find_unquantised(whole, request.plan)) {
          return refusal(std::move(*idle));
        }
        const Prepared prepared = with_chosen_outputs(whole, source.model(), request.outputs);
        return outcome_of([&] {
          return prepare_original(request.measure, source.model(), request.inputs, prepared,
                                  request.outputs)
              .and_then([&](const std::optional<Original>& original) {
                return diagnose(prepared, request, original);
              })
              .transform([&](const CompareReport& comparison) {
                return Tuner{prepared, request, comparison}.run();
              });
        });
      });
}

}  // namespace ulpscope
