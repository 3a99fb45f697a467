#include "tasks/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/stops.hpp"
#include "analysis/trials.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tasks/right_answers.hpp"

namespace ulpscope {
namespace {

RankedBy usual_ranking(const Measure& measure, const std::vector<OutputQuality>& reference) {
  const TaskLimits& limits = measure.task_limits;
  if (limits.has_any()) {
    return limits.max_kl       ? RankedBy::kl
           : limits.min_cosine ? RankedBy::cosine
                               : RankedBy::agreement;
  }
  // An exporter puts the output that matters first.
  if (measure.max_error || reference.empty()) {
    return RankedBy::error;
  }
  const OutputQuality& first = reference[0];
  if (first.kind == OutputKind::classes && first.decisions) {
    return RankedBy::agreement;
  }
  return first.kl            ? RankedBy::kl
         : first.cosine_gaps ? RankedBy::cosine
         : first.snr()       ? RankedBy::snr
                             : RankedBy::error;
}

/// One that anything meets, but that has the measure taken of every output that it can be.
Limit limit_to_ask_for(RankedBy measure) {
  Limit limit{.error = 0, .holds_error = false};
  if (measure == RankedBy::kl) {
    limit.task.max_kl = HUGE_VAL;
  } else if (measure == RankedBy::agreement) {
    limit.task.min_agreement = 0;
  } else if (measure == RankedBy::cosine) {
    limit.task.min_cosine = -1;
  }
  return limit;
}

/// Absent where the output has no such measure.
std::optional<RunEffect> effect_on(RankedBy measure, const OutputQuality& output,
                                   const OutputQuality& reference) {
  const double error = output.distance.relative_error();
  const auto with_harm = [](std::optional<double> value, auto harm_of) {
    return value.transform([&](double found) { return RunEffect{found, harm_of(found)}; });
  };
  switch (measure) {
    case RankedBy::error:
      return RunEffect{error, error};
    case RankedBy::snr:
      return RunEffect{in_decibels(error), error};
    case RankedBy::kl:
      return with_harm(output.kl, [](double kl) { return kl; });
    case RankedBy::agreement:
      return with_harm(output.agreement(), [](double share) { return 1 - share; });
    case RankedBy::cosine:
      return with_harm(output.cosine(), [&](double) { return output.cosine_gaps->mean; });
    case RankedBy::perplexity:
      return with_harm(output.perplexity,
                       [&](double found) { return (found / *reference.perplexity) - 1; });
    case RankedBy::accuracy:
      return with_harm(output.accuracy, [&](double share) { return *reference.accuracy - share; });
  }
  std::unreachable();
}

class Ranker {
 public:
  Ranker(Study& study, const SensitivityRequest& request)
      : request_{request},
        prepared_{study.prepared()},
        layering_{prepared_.variants.empty() ? Variants{&prepared_.program, 1}
                                             : Variants{prepared_.variants},
                  treatments_of(*prepared_.program, request.plan), study.reference_plan().precision,
                  request.depth},
        standard_{study.standard()},
        labels_{right_answers(prepared_, *standard_.yardstick)},
        reference_{measure_outputs(standard_.outputs, *standard_.yardstick, {0}, labels_)},
        report_{.origins = prepared_.program->origins,
                .plan = request.plan,
                .measure = request.by.value_or(usual_ranking(request.measure, reference_)),
                .layer_count = std::ssize(layering_.layers()),
                .inputs = prepared_.report},
        limit_{limit_to_ask_for(report_.measure)},
        trials_{prepared_.program,    request.plan, prepared_.samples,
                *standard_.yardstick, limit_,       prepared_.variants} {}

  Outcome<SensitivityReport> run() && {
    standard_.yardstick->require_fit(request_.measure.task_limits);
    standard_.yardstick->require_fit(limit_.task);
    if (!are_finite(reference_)) {
      return refusal(error(codes::reference_not_finite, "the reference itself gives NaN or ",
                           "infinity, so no layer is to blame")
                         .with_fix("look to the model or its inputs"));
    }
    find_reference_value();
    if (auto unused = find_unused_data(prepared_.report)) {
      report_.inputs.notes.push_back(std::move(*unused).with_severity(Severity::warning));
    }
    report_.whole = effect_under(treatments_of(*prepared_.program, request_.plan));
    report_.floor = effect_under(layering_.spared());
    for (const Layer& layer : layering_.layers()) {
      if (request_.on_progress && !request_.on_progress(report_)) {
        break;
      }
      enter({layer, effect_under(layering_.lowering(layer)), std::ssize(report_.layers)});
    }
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool needs_labels() const {
    return report_.measure == RankedBy::perplexity || report_.measure == RankedBy::accuracy;
  }

  void find_reference_value() {
    if (!needs_labels()) {
      return;
    }
    for (const OutputQuality& output : reference_) {
      if (const auto effect = effect_on(report_.measure, output, output)) {
        report_.reference_value = effect->value;
        return;
      }
    }
    throw ArgumentError{text("the ", ranked_by_names[std::to_underlying(report_.measure)],
                             " needs labels, or a causal language model and its text")};
  }

  RunEffect effect_under(const Treatments& treatments) {
    const std::optional<SampleOutputs> outputs = trials_.outputs_under(treatments);
    if (!outputs) {
      return {};
    }
    const std::vector<OutputQuality> qualities = measure_outputs(
        *outputs, *standard_.yardstick, limit_, needs_labels() ? labels_ : Labels{});
    RunEffect worst;
    for (std::size_t output = 0; output < qualities.size(); ++output) {
      const auto effect = effect_on(report_.measure, qualities[output], reference_[output]);
      if (effect && (!worst.value || effect->harm > worst.harm)) {
        worst = *effect;
      }
    }
    worst.error = overall_error(qualities);
    worst.harm = are_finite(qualities) ? worst.harm : HUGE_VAL;
    return worst;
  }

  /// Shares of decisions are often equal, and the error then decides.
  void enter(LayerSensitivity layer) {
    const auto standing = [](const RunEffect& effect) {
      return std::pair{effect.harm, effect.error};
    };
    const auto milder = std::ranges::find_if(report_.layers, [&](const LayerSensitivity& other) {
      return standing(other.effect) < standing(layer.effect);
    });
    report_.layers.insert(milder, std::move(layer));
  }

  const SensitivityRequest& request_;
  const Prepared& prepared_;
  Layering layering_;
  const Standard& standard_;
  Labels labels_;
  std::vector<OutputQuality> reference_;
  SensitivityReport report_;
  Limit limit_;
  Trials trials_;
};

}  // namespace

RankedBy parse_ranked_by(std::string_view name) {
  const Index place =
      std::ranges::find(ranked_by_names, lower_case(name)) - ranked_by_names.begin();
  if (place == std::ssize(ranked_by_names)) {
    const auto names = mapped(ranked_by_names, [](std::string_view each) { return text(each); });
    throw ArgumentError{text("layers are ranked by ", listed(names, "or", names.size()),
                             ", and not by ", in_quotes(name))};
  }
  return static_cast<RankedBy>(place);
}

Outcome<SensitivityReport> rank_layers(const Source& source, const SensitivityRequest& request) {
  return Study::open(source, request.inputs, request.measure).and_then([&](Study study) {
    if (request.reference_run) {
      study.adopt(*request.reference_run);
    }
    return rank_layers_in(study, request);
  });
}

Outcome<SensitivityReport> rank_layers_in(Study& study, const SensitivityRequest& request) {
  if (request.depth && *request.depth < 1) {
    throw ArgumentError{"the depth of modules must be at least 1"};
  }
  study.state_kinds(request.measure.output_kinds);
  return outcome_of([&] { return Ranker{study, request}.run(); });
}

}  // namespace ulpscope
