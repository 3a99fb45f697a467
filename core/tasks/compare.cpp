#include "tasks/compare.hpp"

#include <algorithm>
#include <limits>

#include "analysis/error_limit.hpp"
#include "analysis/stops.hpp"
#include "analysis/warnings.hpp"
#include "analysis/wording.hpp"
#include "tasks/observed.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<Tensor> joined(const SampleOutputs& samples, Batching batching) {
  std::vector<Tensor> outputs;
  for (std::size_t output = 0; output < samples[0].size(); ++output) {
    std::vector<Tensor> pieces;
    for (const auto& sample : samples) {
      pieces.push_back(sample[output]);
    }
    outputs.push_back(join_samples(pieces, batching));
  }
  return outputs;
}

class Comparer {
 public:
  Comparer(const Model& model, const Prepared& prepared, const CompareRequest& request,
           Planned reference)
      : model_{model},
        prepared_{prepared},
        request_{request},
        reference_{std::move(reference)},
        report_{.origins = prepared.program->origins, .inputs = prepared.report} {}

  Outcome<CompareReport> run() && {
    const std::vector<Plan>& plans = request_.plans;
    for (const Plan& plan : plans) {
      columns_.push_back(Column::of(prepared_.program, treatments_of(*prepared_.program, plan)));
    }
    if (auto fault = stop_of([this] { run_samples(); })) {
      fault->message = "the reference run is stopped: " + fault->message;
      Diagnostics errors{std::move(*fault)};
      errors.append_range(prepared_.report.notes);
      return std::unexpected{std::move(errors)};
    }
    report_reference();
    for (std::size_t i = 0; i < plans.size(); ++i) {
      report_.plans.push_back(report_column(plans[i], columns_[i]));
    }
    const auto observed =
        read_observed(model_, prepared_.report, request_.observed, report_.reference.outputs);
    if (!observed) {
      return std::unexpected{observed.error()};
    }
    report_.observed =
        observed->transform([this](auto& outputs) { return report_observed(outputs); });
    for (std::size_t i = 0; i < plans.size(); ++i) {
      add_findings(i);
    }
    return std::move(report_);
  }

 private:
  /// A listener hears of each hundredth, and not of each node.
  void tell_progress(std::optional<std::size_t> plan, double done) {
    const auto hundredths = static_cast<int>(100 * done);
    if (request_.on_progress && std::exchange(last_told_, hundredths) != hundredths) {
      request_.on_progress({plan, done});
    }
  }

  void run_samples() {
    const auto count = static_cast<double>(prepared_.samples.size());
    for (const std::vector<Tensor>& arguments : prepared_.samples) {
      const auto before = static_cast<double>(reference_.outputs.size());
      compare_sample(reference_, columns_, arguments,
                     [&](double done) { tell_progress(std::nullopt, (before + done) / count); });
    }
  }

  [[nodiscard]] std::vector<OutputQuality> measure(const SampleOutputs& outputs,
                                                   const SampleOutputs& reference) const {
    auto qualities = measure_outputs(outputs, reference, prepared_.labels);
    // What takes no input, such as a formula, classifies nothing, whatever its vectors look like.
    if (prepared_.program->inputs.empty()) {
      for (OutputQuality& quality : qualities) {
        quality.top_agreement.reset();
      }
    }
    return qualities;
  }

  void report_reference() {
    PlanReport& report = report_.reference;
    report.plan = request_.reference;
    report_.reference_samples = reference_.outputs;
    report.outputs = joined(reference_.outputs, prepared_.report.batching);
    report.qualities = measure(reference_.outputs, reference_.outputs);
    const auto lost =
        std::ranges::find_if_not(report.qualities, &Distance::is_finite, &OutputQuality::distance);
    if (lost != report.qualities.end()) {
      const Program& program = *prepared_.program;
      const Origin& origin = program.origin_of(program.outputs[lost - report.qualities.begin()]);
      report_.inputs.notes.push_back(
          error(codes::reference_not_finite, "The reference itself gives NaN or infinity at ",
                wording::mention(origin),
                ", so no format is to blame. Look to the model or its inputs.")
              .with_severity(Severity::warning)
              .at(origin));
    }
  }

  [[nodiscard]] double limit_for(const Column& column) const {
    const Program& program = *prepared_.program;
    const auto suited_to = [&](const Treatments& treatments) {
      return default_error_limit(narrowest_format(program, treatments));
    };
    // Against a reference that is the narrower, most of the distance is the reference's own error.
    return request_.max_error.value_or(std::max(
        suited_to(column.treatments), suited_to(treatments_of(program, request_.reference))));
  }

  [[nodiscard]] PlanReport report_column(const Plan& plan, const Column& column) const {
    PlanReport report{.plan = plan,
                      .refusal = column.refusal,
                      .nodes = column.nodes,
                      .error = infinity,
                      .limit = limit_for(column),
                      .warnings = stored_value_warnings(*report_.origins, column)};
    if (column.refusal) {
      report.cause = cause_of_refusal(*report_.origins, *column.refusal);
    } else {
      report.outputs = joined(column.outputs, prepared_.report.batching);
      report.qualities = measure(column.outputs, reference_.outputs);
      report.error = overall_error(report.qualities);
    }
    return report;
  }

  [[nodiscard]] ObservedReport report_observed(const std::vector<Tensor>& outputs) const {
    ObservedReport report{outputs, measure({outputs}, {report_.reference.outputs})};
    for (const PlanReport& plan : report_.plans) {
      report.distances.push_back(plan.refusal ? infinity : largest_error(outputs, plan.outputs));
    }
    const auto least = std::ranges::min_element(report.distances);
    if (least != report.distances.end() && *least < infinity) {
      report.closest = least - report.distances.begin();
    }
    return report;
  }

  void add_findings(std::size_t index) {
    PlanReport& report = report_.plans[index];
    if (request_.finds_causes && !report.is_within_limit() && !report.refusal &&
        report_.reference.is_finite()) {
      if (request_.on_partial_report) {
        request_.on_partial_report(report_);
      }
      report.cause = diagnose(index);
    }
    report.warnings.append_range(overflow_warnings(*report_.origins, columns_[index],
                                                   report.is_within_limit(), report.cause));
    sort_by_severity(report.warnings);
  }

  /// The search runs the model many times, so it keeps to the sample that fares worst.
  Cause diagnose(std::size_t index) {
    const Column& column = columns_[index];
    std::vector<double> errors;
    for (std::size_t sample = 0; sample < column.outputs.size(); ++sample) {
      errors.push_back(largest_error(column.outputs[sample], reference_.outputs[sample]));
    }
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
    const auto search = [&](const Reference& reference, const Column& seen) {
      Inquiry inquiry{prepared_.program, reference, seen, prepared_.samples[worst], [&](int runs) {
                        tell_progress(index, std::min(1.0 * runs / Inquiry::run_budget, 1.0));
                      }};
      inquiry.count_runs(errors.size() > 1 ? 3 : 0);
      return find_cause(inquiry, report_.plans[index].limit);
    };
    if (errors.size() == 1) {
      return search(reference_, column);
    }
    Reference reference{reference_.planned};
    Column alone = Column::of(prepared_.program, column.treatments);
    compare_sample(reference, {&alone, 1}, prepared_.samples[worst]);
    Cause cause = search(reference, alone);
    cause.message += text(" These figures are of sample ", worst, ", the worst.");
    return cause;
  }

  const Model& model_;
  const Prepared& prepared_;
  const CompareRequest& request_;
  Reference reference_;
  std::vector<Column> columns_;
  CompareReport report_;
  int last_told_ = -1;
};

}  // namespace

Outcome<CompareReport> compare_model(const Source& source, const CompareRequest& request) {
  return prepare(source, request.inputs).and_then([&](const Prepared& prepared) {
    return outcome_of([&] { return compare_prepared(source.model(), prepared, request); });
  });
}

Outcome<CompareReport> compare_prepared(const Model& model, const Prepared& prepared,
                                        const CompareRequest& request) {
  return reference_to_run(prepared.program, request.reference)
      .and_then([&](const Planned& reference) {
        return Comparer{model, prepared, request, reference}.run();
      });
}

std::vector<Plan> default_plans(const Origins& origins) {
  // A bare narrow format rounds inside sums, which accelerators do not.
  const bool is_mixed = std::ranges::any_of(origins, [](const Origin& origin) {
    return origin.element && origin.element->is_float() &&
           !origin.element->format().holds(formats::float32);
  });
  return {parse_plan(is_mixed ? "declared,compute=float32" : "declared"),
          parse_plan("bfloat16,compute=float32"), parse_plan("float16,compute=float32"),
          parse_plan("fp8")};
}

Outcome<Diagnostics> check_plan(const Source& source, const InputRequest& inputs,
                                const Plan& plan) {
  return prepare_to_save(source, inputs)
      .and_then([&](const Prepared& prepared) -> Outcome<Diagnostics> {
        const Column column = Column::of(prepared.program, treatments_of(*prepared.program, plan));
        if (column.refusal) {
          return refusal(*column.refusal);
        }
        return stored_value_warnings(*prepared.program->origins, column);
      });
}

}  // namespace ulpscope
