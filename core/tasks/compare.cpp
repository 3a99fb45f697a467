#include "tasks/compare.hpp"

#include <algorithm>
#include <limits>

#include "analysis/stops.hpp"
#include "analysis/verdict/error_limit.hpp"
#include "analysis/warnings.hpp"
#include "analysis/wording.hpp"
#include "precision/unrounded.hpp"
#include "tasks/observed.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class Comparer {
 public:
  Comparer(const Model& model, const Prepared& prepared, const CompareRequest& request,
           const std::optional<Original>& original, Planned reference)
      : model_{model},
        prepared_{prepared},
        request_{request},
        original_{original},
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
    if (prepared_.labels) {
      labels_ = Labels{*prepared_.labels, *report_.yardstick};
    }
    add_notes();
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
    own_yardstick_ = std::make_shared<const Yardstick>(
        reference_.planned.program, prepared_.samples, reference_.outputs, prepared_.padding);
    report_.yardstick = own_yardstick_;
    reference_outputs_ = reference_.outputs;
    if (original_) {
      Reference other{original_->planned};
      for (const std::vector<Tensor>& arguments : original_->samples) {
        compare_sample(other, {}, arguments);
      }
      report_.yardstick = std::make_shared<const Yardstick>(
          other.planned.program, original_->samples, other.outputs, prepared_.padding);
      reference_outputs_ = std::move(other.outputs);
    }
  }

  [[nodiscard]] std::vector<OutputQuality> measure(const SampleOutputs& outputs,
                                                   Limit limit) const {
    return measure_outputs(outputs, *report_.yardstick, limit, labels_);
  }

  void add_notes() {
    Diagnostics& notes = report_.inputs.notes;
    if (auto unused = find_unused_data(prepared_.report)) {
      const bool is_limit_given = request_.measure.max_error.has_value();
      notes.push_back(
          std::move(*unused).with_severity(is_limit_given ? Severity::error : Severity::warning));
    }
    if (auto narrow = original_ ? std::nullopt : find_narrow_weights(*prepared_.program)) {
      notes.push_back(std::move(*narrow));
    }
    sort_by_severity(notes);
  }

  void report_reference() {
    PlanReport& report = report_.reference;
    report.plan = request_.measure.reference;
    report.outputs = join_outputs(reference_outputs_, prepared_.report.batching);
    report.qualities = measure(reference_outputs_, {0});
    const auto lost =
        std::ranges::find_if_not(report.qualities, &Distance::is_finite, &OutputQuality::distance);
    if (lost != report.qualities.end()) {
      const Program& program = *prepared_.program;
      const Origin& origin = program.origin_of(program.outputs[lost - report.qualities.begin()]);
      report_.inputs.notes.push_back(
          warning(codes::reference_not_finite, "The reference itself gives NaN or infinity at ",
                  wording::mention(origin),
                  ", so no format is to blame. Look to the model or its inputs.")
              .at(origin));
    }
  }

  [[nodiscard]] double usual_error_of(const Column& column) const {
    const Program& program = *prepared_.program;
    // Against a reference that is the narrower, most of the distance is the reference's own error.
    return usual_error(
        std::min(least_precision(program, column.treatments),
                 least_precision(program, treatments_of(program, request_.measure.reference))));
  }

  [[nodiscard]] Verdict verdict_on(const std::vector<OutputQuality>& qualities) const {
    if (!are_finite(qualities)) {
      return Verdict::not_finite;
    }
    if (!worst_damage(qualities).is_within_limit()) {
      return Verdict::over;
    }
    return find_unused_data(prepared_.report) ? Verdict::unmeasured : Verdict::within;
  }

  [[nodiscard]] PlanReport report_column(const Plan& plan, const Column& column) const {
    const std::optional<double>& given = request_.measure.max_error;
    const double usual = usual_error_of(column);
    PlanReport report{.plan = plan,
                      .refusal = column.refusal,
                      .nodes = column.nodes,
                      .error = infinity,
                      .limit = limit_for(given, usual),
                      .warnings = stored_value_warnings(*report_.origins, column)};
    if (column.refusal) {
      report.damage = {.error = infinity, .limit = report.limit.error};
      report.verdict = Verdict::refused;
      report.worst_sample = std::min(column.outputs.size(), prepared_.samples.size() - 1);
      report.cause = cause_of_refusal(*report_.origins, *column.refusal);
    } else {
      report.outputs = join_outputs(column.outputs, prepared_.report.batching);
      report.qualities = measure(column.outputs, report.limit);
      report.error = overall_error(report.qualities);
      report.damage = worst_damage(report.qualities);
      report.worst_sample =
          report_.yardstick->worst_run(report.damage, column.outputs, report.limit);
      report.verdict = verdict_on(report.qualities);
      if (report.verdict == Verdict::over && !given &&
          report_.yardstick->worst(column.outputs, {usual}).is_within_limit()) {
        report.verdict = Verdict::usual;
      }
    }
    return report;
  }

  [[nodiscard]] ObservedReport report_observed(const std::vector<Tensor>& outputs) const {
    // Nothing says in what format the device computed.
    const Limit limit = limit_for(request_.measure.max_error, infinity);
    ObservedReport report{outputs, measure(split_like(outputs, reference_outputs_), limit), limit};
    report.verdict = verdict_on(report.qualities);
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
    const bool is_wanted = report.verdict == Verdict::usual ? request_.causes == Causes::all
                                                            : request_.causes != Causes::none;
    if (is_wanted && !report.damage.is_within_limit() && !report.refusal &&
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
    const Limit limit = report_.plans[index].limit;
    Damage focus = report_.plans[index].damage;
    if (original_) {
      // Nodes can be tried only against the file's own reference, which has its stored weights.
      const Damage stored = report_.yardstick->worst(reference_.outputs, limit);
      focus = own_yardstick_->worst(column.outputs, limit);
      if (stored.excess() >= focus.excess()) {
        return cause_in_weights(stored);
      }
    }
    const std::size_t worst = own_yardstick_->worst_run(focus, column.outputs, limit);
    const bool is_alone = column.outputs.size() == 1;
    const Gauge gauge = [&](std::span<const Tensor> outputs) {
      return own_yardstick_->follow(focus, worst, outputs, limit);
    };
    const auto search = [&](const Reference& reference, const Column& seen) {
      Inquiry inquiry{
          prepared_.program, reference, seen, prepared_.samples[worst], gauge, [&](int runs) {
            tell_progress(index, std::min(1.0 * runs / Inquiry::run_budget, 1.0));
          }};
      inquiry.count_runs(is_alone ? 0 : 3);
      return find_cause(inquiry, limit.error);
    };
    if (is_alone) {
      return search(reference_, column);
    }
    Reference reference{reference_.planned};
    Column alone = Column::of(prepared_.program, column.treatments);
    compare_sample(reference, {&alone, 1}, prepared_.samples[worst]);
    Cause cause = search(reference, alone);
    if (focus.kind == Damage::Kind::channel || focus.index == Damage::all) {
      cause.message += text(" These figures are of sample ", worst, ", the worst.");
    }
    return cause;
  }

  const Model& model_;
  const Prepared& prepared_;
  const CompareRequest& request_;
  const std::optional<Original>& original_;
  /// The model's own, against which its nodes are measured.
  Reference reference_;
  std::shared_ptr<const Yardstick> own_yardstick_;
  /// The original's, where there is one.
  SampleOutputs reference_outputs_;
  Labels labels_;
  std::vector<Column> columns_;
  CompareReport report_;
  int last_told_ = -1;
};

}  // namespace

Outcome<CompareReport> compare_model(const Source& source, const CompareRequest& request) {
  return prepare(source, request.inputs).and_then([&](const Prepared& prepared) {
    return prepare_original(request.measure, source.model(), request.inputs, prepared)
        .and_then([&](const std::optional<Original>& original) {
          return outcome_of(
              [&] { return compare_prepared(source.model(), prepared, request, original); });
        });
  });
}

Outcome<CompareReport> compare_prepared(const Model& model, const Prepared& prepared,
                                        const CompareRequest& request,
                                        const std::optional<Original>& original) {
  return reference_to_run(prepared.program, request.measure.reference)
      .and_then([&](const Planned& reference) {
        return Comparer{model, prepared, request, original, reference}.run();
      });
}

std::vector<Plan> default_plans(const Origins& origins) {
  // A bare narrow format rounds inside sums, which accelerators do not.
  const bool is_mixed = has_narrow_floats(origins);
  return {parse_plan(is_mixed ? "declared,compute=float32" : "declared"),
          parse_plan("bfloat16,compute=float32"), parse_plan("float16,compute=float32"),
          parse_plan("fp8")};
}

Outcome<PlanWarnings> check_plan(const Source& source, const InputRequest& inputs,
                                 const Plan& plan) {
  return prepare_to_save(source, inputs)
      .and_then([&](const Prepared& prepared) -> Outcome<PlanWarnings> {
        const Column column = Column::of(prepared.program, treatments_of(*prepared.program, plan));
        if (column.refusal) {
          return refusal(*column.refusal);
        }
        return PlanWarnings{stored_value_warnings(*prepared.program->origins, column)};
      });
}

}  // namespace ulpscope
