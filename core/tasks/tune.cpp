#include "tasks/tune.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/trials.hpp"
#include "analysis/tuning.hpp"
#include "support/figures.hpp"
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

class Tuner {
 public:
  Tuner(const Prepared& prepared, const TuneRequest& request, const CompareReport& comparison)
      : program_{*prepared.program},
        request_{request},
        is_reference_finite_{comparison.reference.is_finite()},
        trials_{prepared.program, request.plan, prepared.samples, comparison.reference_samples},
        sites_{sites_near(program_, suspects_of(program_, comparison.plans[0].cause))},
        report_{.limit = comparison.plans[0].limit, .inputs = comparison.inputs} {
    std::erase_if(sites_, [&](const Site& site) {
      return std::ranges::contains(request.plan.keep, name_of(*program_.origins, site));
    });
  }

  TuneReport run() && {
    const auto [best, is_complete] = search_small_selection(
        sites_.size(), [this](const Selection& selection) { return judge(selection); });
    const std::vector<Site> kept = sites_in(best.value_or(Selection{}));
    report_.keep = names_of(kept);
    report_.plan = trials_.plan_with(kept);
    report_.error_before = trials_.confirmed_error({});
    report_.error = kept.empty() ? report_.error_before : trials_.confirmed_error(kept);
    report_.cost_before = cost_of(program_, treatments_of(program_, request_.plan));
    report_.cost = cost_of(program_, treatments_of(program_, report_.plan));
    if (best && report_.error <= report_.limit) {
      report_.result = is_complete ? minimal : sufficient;
    } else {
      report_.result = is_complete ? impossible : unfinished;
    }
    report_.message = message();
    return std::move(report_);
  }

 private:
  /// In the order of the file.
  [[nodiscard]] std::vector<Site> sites_in(const Selection& selection) const {
    std::vector<Site> sites;
    sites.reserve(selection.size());
    for (const std::size_t place : selection) {
      sites.push_back(sites_[place]);
    }
    std::ranges::stable_sort(sites, {}, &Site::origin);
    return sites;
  }

  [[nodiscard]] std::vector<std::string> names_of(const std::vector<Site>& sites) const {
    std::vector<std::string> names;
    names.reserve(sites.size());
    for (const Site& site : sites) {
      names.push_back(name_of(*program_.origins, site));
    }
    return names;
  }

  std::optional<bool> judge(const Selection& selection) {
    const bool goes_on = report_.trials < request_.budget &&
                         (!request_.on_progress || request_.on_progress({report_.trials, best_}));
    if (!goes_on) {
      return std::nullopt;
    }
    ++report_.trials;
    const std::vector<Site> sites = sites_in(selection);
    const bool works = trials_.error(sites, report_.limit) <= report_.limit;
    best_ = works ? names_of(sites) : best_;
    return works;
  }

  [[nodiscard]] std::string why_impossible() const {
    const double floor = trials_.confirmed_error(sites_);
    if (!is_reference_finite_) {
      return "the reference itself is not finite.";
    }
    return std::isfinite(floor)
               ? text("with everything kept the error is still ", proportion(floor),
                      ". The limit is too tight for float32, or the model needs a wider format.")
               : "with everything kept the run still breaks. The model needs a wider format.";
  }

  [[nodiscard]] std::string message() const {
    const std::string limit = "the limit of " + proportion(report_.limit);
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
    const bool was_finite = std::isfinite(report_.error_before);
    return text("Keeping ", report_.keep.size(), " of ", grouped(std::ssize(sites_)),
                " nodes and weights in float32 takes the error from ",
                was_finite ? proportion(report_.error_before) : "a broken run", " to ",
                proportion(report_.error), ", within ", limit, ". ",
                report_.result == minimal ? "No one of them can be dropped."
                                          : "The search ended early, so fewer may do.");
  }

  const Program& program_;
  const TuneRequest& request_;
  bool is_reference_finite_;
  Trials trials_;
  std::vector<Site> sites_;
  std::optional<std::vector<std::string>> best_;
  TuneReport report_;
};

}  // namespace

Outcome<TuneReport> tune_model(const Source& source, const TuneRequest& request) {
  return prepare(source, request.inputs).and_then([&](const Prepared& prepared) {
    const CompareRequest diagnosis{
        .plans = {request.plan}, .reference = request.reference, .max_error = request.max_error};
    return compare_prepared(source.model(), prepared, diagnosis)
        .transform([&](const CompareReport& comparison) {
          return Tuner{prepared, request, comparison}.run();
        });
  });
}

}  // namespace ulpscope
