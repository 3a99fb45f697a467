#include "tasks/compare.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "analysis/divergence.hpp"
#include "analysis/sites.hpp"
#include "analysis/stops.hpp"
#include "analysis/verdict/error_limit.hpp"
#include "analysis/warnings.hpp"
#include "analysis/wording.hpp"
#include "graph/limits.hpp"
#include "support/lists.hpp"
#include "tasks/observed.hpp"
#include "tasks/right_answers.hpp"

namespace ulpscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

using Stage = CompareProgress::Stage;

/// A listener hears of each hundredth, and not of each node.
class Teller {
 public:
  explicit Teller(const CompareRequest& request) : listener_{request.on_progress} {}

  /// For work that takes the stage from one share to another.
  Progress between(double from, double to, Stage stage = Stage::run,
                   std::optional<std::size_t> plan = std::nullopt) {
    if (!listener_) {
      return {};
    }
    return [=, this](double part) {
      const double done = from + (part * (to - from));
      const auto hundredths = static_cast<int>(100 * done);
      if (std::exchange(last_told_, hundredths) != hundredths) {
        listener_({stage, plan, done});
      }
    };
  }

 private:
  const std::function<void(const CompareProgress&)>& listener_;
  int last_told_ = -1;
};

Index count_waiting(std::span<Column* const> columns) {
  return std::ssize(columns) - std::ranges::count_if(columns, &Column::has_run);
}

/// Gives the columns their outputs, which takes the stage from `start` to its end.
void run_columns(const Study& study, std::span<Column* const> columns, Teller& teller,
                 double start) {
  const auto count = static_cast<double>(count_waiting(columns));
  double done = start;
  for (Column* const column : columns) {
    if (!column->has_run()) {
      const double before = std::exchange(done, done + ((1 - start) / count));
      run_variants(*column, study.prepared().variants, study.prepared().samples,
                   teller.between(before, std::min(done, 1.0)));
    }
  }
}

/// A stop of the reference may come of an assumed extent or a random value, so the notes go with
/// it.
std::optional<Diagnostics> reference_stop(const Study& study, const std::function<void()>& work) {
  return stop_of(work).transform([&](Diagnostic fault) {
    Diagnostics errors{std::move(fault)};
    errors.append_range(study.prepared().report.notes);
    return errors;
  });
}

/// Memory that runs out between nodes has gone to outputs, which are joined, widened and judged.
template <class Task>
auto comparison_outcome(const Study& study, const Task& task) {
  return outcome_of([&] {
    try {
      return task();
    } catch (const std::bad_alloc&) {
      const Program& program = *study.prepared().program;
      const auto size = [&](NodeId id) { return program.nodes[id].type.shape.element_count(); };
      const NodeId largest = std::ranges::max(program.outputs, {}, size);
      fail(no_memory_to("compare", program.nodes[largest].type).at(program.origin_of(largest)));
    }
  });
}

/// A constant that does not fit has a warning. If it is also the cause, that tells the same and
/// more.
std::optional<Code> warning_repeated_by(const Cause& cause, const Program& program) {
  // The warning of a node that has weights is about one of those, which the cause does not name.
  const auto is_blamed_with_weights = [&](NodeId id) {
    return program.nodes[id].origin == cause.origin && !own_weights(program, id).empty();
  };
  if (std::ranges::any_of(std::views::keys(program.payload), is_blamed_with_weights)) {
    return std::nullopt;
  }
  switch (cause.kind) {
    case Cause::Kind::overflow:
      return codes::constant_overflows;
    case Cause::Kind::underflow:
      return codes::constant_vanishes;
    case Cause::Kind::invalid:
      return codes::margin_vanishes;
    default:
      return std::nullopt;
  }
}

void drop_warning_repeated_by(const Cause& cause, const Program& program, Diagnostics& warnings) {
  if (const std::optional<Code> code = warning_repeated_by(cause, program); code && cause.origin) {
    const NodeName& name = (*program.origins)[*cause.origin].name;
    std::erase_if(warnings,
                  [&](const Diagnostic& each) { return each.code == *code && each.node == name; });
  }
}

class Comparer {
 public:
  Comparer(Study& study, const CompareRequest& request)
      : study_{study},
        prepared_{study.prepared()},
        request_{request},
        teller_{request},
        report_{.origins = prepared_.program->origins, .inputs = prepared_.report} {}

  Outcome<CompareReport> run() && {
    const std::vector<Plan>& plans = request_.plans;
    study_.state_kinds(request_.measure.output_kinds);
    columns_ = study_.columns_for(plans);
    if (auto errors = reference_stop(study_, [this] { run_samples(); })) {
      return std::unexpected{std::move(*errors)};
    }
    labels_ = right_answers(prepared_, *report_.yardstick);
    add_notes();
    report_reference();
    for (std::size_t i = 0; i < plans.size(); ++i) {
      report_.plans.push_back(report_column(plans[i], *columns_[i]));
    }
    const auto observed = read_observed(study_.model(), prepared_.report, request_.observed,
                                        report_.reference.outputs);
    if (!observed) {
      return std::unexpected{observed.error()};
    }
    report_.observed =
        observed->transform([this](auto& outputs) { return report_observed(outputs); });
    report_.passed = meets_given_limits();
    measure_for_findings();
    for (std::size_t i = 0; i < plans.size(); ++i) {
      add_findings(i);
    }
    return std::move(report_);
  }

 private:
  void run_samples() {
    if (request_.measures_nodes) {
      study_.measure(columns_, teller_.between(0, 1));
    }
    // The reference is usually in float64, and takes as long as two plans.
    const auto waiting = static_cast<double>(count_waiting(columns_));
    const double share = study_.has_reference() ? 0 : 2 / (2 + waiting);
    report_.yardstick = study_.standard(teller_.between(0, share)).yardstick;
    report_.yardstick->require_fit(request_.measure.task_limits);
    run_columns(study_, columns_, teller_, share);
  }

  [[nodiscard]] const SampleOutputs& reference_outputs() const { return study_.standard().outputs; }

  [[nodiscard]] std::vector<OutputQuality> measure(const SampleOutputs& outputs,
                                                   Limit limit) const {
    return measure_outputs(outputs, *report_.yardstick, limit, labels_);
  }

  void add_notes() {
    Diagnostics& notes = report_.inputs.notes;
    if (auto unused = find_unused_data(prepared_.report)) {
      const bool is_limit_given = request_.measure.has_limit();
      notes.push_back(
          std::move(*unused).with_severity(is_limit_given ? Severity::error : Severity::warning));
    }
    if (auto narrow =
            study_.has_original() ? std::nullopt : find_narrow_weights(*prepared_.program)) {
      notes.push_back(std::move(*narrow));
    }
    sort_by_severity(notes);
  }

  void report_reference() {
    PlanReport& report = report_.reference;
    report.plan = study_.reference_plan();
    report.outputs = join_outputs(reference_outputs(), prepared_.report.batching);
    if (!study_.reference_qualities) {
      study_.reference_qualities = measure(reference_outputs(), {0});
    }
    report.qualities = *study_.reference_qualities;
    report.hidden_damage.resize(report.qualities.size());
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
                 least_precision(program, treatments_of(program, study_.reference_plan()))));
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

  [[nodiscard]] std::vector<std::string> hidden_damage_in(
      const std::vector<OutputQuality>& qualities, std::string_view cause_message = "") const {
    return mapped(qualities, [&](const OutputQuality& output) {
      // A cause may say the same, but not of which output.
      const bool is_told = qualities.size() == 1 && cause_message.contains(describe(output.damage));
      return hidden_damage(output, prepared_.output_names[output.damage.output], is_told);
    });
  }

  /// As it was before any run, for the program of this sample.
  [[nodiscard]] Column column_for(const Column& column, std::size_t sample) const {
    return prepared_.variants.empty() ? column.afresh()
                                      : Column::under(prepared_.variants[sample], column.plan);
  }

  [[nodiscard]] PlanReport report_column(const Plan& plan, const Column& column) const {
    const double usual = usual_error_of(column);
    PlanReport report{
        .plan = plan,
        .refusal = column.refusal,
        .nodes = request_.measures_nodes ? column.nodes : std::vector<NodeStatistics>{},
        .error = infinity,
        .limit = request_.measure.limit(usual, *report_.yardstick)};
    if (column.refusal) {
      report.damage = {.error = infinity, .limit = report.limit.held_error()};
      report.verdict = Verdict::refused;
      report.worst_sample = std::min(column.outputs.size(), prepared_.samples.size() - 1);
      report.cause = cause_of_refusal(*report_.origins, *column.refusal);
      if (column.refusal->code == codes::diverged) {
        report.verdict = Verdict::diverged;
        report.cause = describe_divergence(*program_of(prepared_, report.worst_sample),
                                           column_for(column, report.worst_sample),
                                           prepared_.samples[report.worst_sample]);
        report.cause->message += prepared_.samples.size() > 1
                                     ? text(" That is in sample ", report.worst_sample, ".")
                                     : "";
      }
    } else {
      report.outputs = join_outputs(column.outputs, prepared_.report.batching);
      report.qualities = measure(column.outputs, report.limit);
      report.error = overall_error(report.qualities);
      report.damage = worst_damage(report.qualities);
      report.worst_sample =
          report_.yardstick->worst_run(report.damage, column.outputs, report.limit);
      report.verdict = verdict_on(report.qualities);
      if (report.verdict == Verdict::over && !request_.measure.has_limit() &&
          report_.yardstick->worst(column.outputs, {usual}).is_within_limit()) {
        report.verdict = Verdict::usual;
      }
      report.hidden_damage = hidden_damage_in(report.qualities);
    }
    report.warnings = stored_value_warnings(*prepared_.program, column, report.is_within_limit());
    report.warnings.append_range(device_warnings(column));
    if (auto idle = find_unquantised(prepared_, plan)) {
      report.warnings.push_back(std::move(*idle).with_severity(Severity::warning));
      report.verdict = report.is_within_limit() ? Verdict::unquantised : report.verdict;
    }
    report.warnings_beside_cause = report.warnings;
    return report;
  }

  [[nodiscard]] ObservedReport report_observed(const std::vector<Tensor>& outputs) const {
    // Nothing says in what format the device computed.
    const Limit limit = request_.measure.limit(infinity, *report_.yardstick);
    ObservedReport report{outputs, measure(split_like(outputs, reference_outputs()), limit), limit};
    report.verdict = verdict_on(report.qualities);
    report.hidden_damage = hidden_damage_in(report.qualities);
    std::vector<PlanDistance> plans;
    for (const PlanReport& plan : report_.plans) {
      const double distance = plan.refusal ? infinity : largest_error(outputs, plan.outputs);
      plans.push_back({.distance = distance, .error = plan.error});
    }
    report.match = match_observed(plans);
    return report;
  }

  [[nodiscard]] bool meets_given_limits() const {
    // Outputs that an artifact stores are its exporter's, and not the user's to answer for.
    const bool is_observed_within =
        request_.observed.empty() || report_.observed->verdict == Verdict::within;
    return !request_.measure.has_limit() ||
           (is_observed_within && std::ranges::all_of(report_.plans, &PlanReport::is_within_limit));
  }

  [[nodiscard]] bool wants_cause(const PlanReport& report) const {
    const bool is_wanted = report.verdict == Verdict::usual ? request_.causes == Causes::all
                                                            : request_.causes != Causes::none;
    return is_wanted && !report.damage.is_within_limit() && !report.refusal &&
           report_.reference.is_finite();
  }

  void tell_partial_report() const {
    if (request_.on_partial_report) {
      request_.on_partial_report(report_);
    }
  }

  /// A warning names the node that overflows, and the search for a cause starts from its sample's
  /// statistics.
  void measure_for_findings() {
    std::vector<Column*> needed;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const bool starts_search = wants_cause(report_.plans[i]) && prepared_.samples.size() == 1;
      if (!columns_[i]->is_measured &&
          (starts_search || (request_.warns_of_overflows && columns_[i]->may_overflow))) {
        needed.push_back(columns_[i]);
      }
    }
    if (!needed.empty()) {
      tell_partial_report();
      study_.measure(needed, teller_.between(0, 1, Stage::nodes));
    }
  }

  void add_findings(std::size_t index) {
    PlanReport& report = report_.plans[index];
    if (wants_cause(report)) {
      tell_partial_report();
      report.cause = diagnose(index);
    } else if (report.verdict == Verdict::diverged && request_.causes != Causes::none) {
      tell_partial_report();
      const std::size_t sample = report.worst_sample;
      trace_divergence(*report.cause, *program_of(prepared_, sample),
                       column_for(*columns_[index], sample), study_.reference_plan(),
                       prepared_.samples[sample], run_listener(index));
    }
    report.warnings.append_range(overflow_warnings(*report_.origins, *columns_[index],
                                                   report.is_within_limit(), report.cause));
    sort_by_severity(report.warnings);
    report.warnings_beside_cause = report.warnings;
    if (report.cause) {
      drop_warning_repeated_by(*report.cause, *prepared_.program, report.warnings_beside_cause);
      report.hidden_damage = hidden_damage_in(report.qualities, report.cause->message);
    }
    if (request_.keeps_measured_nodes && columns_[index]->is_measured) {
      report.measured = {columns_[index]->nodes, std::nullopt};
    }
    report.may_overflow = columns_[index]->may_overflow && !columns_[index]->is_measured;
  }

  std::function<void(int)> run_listener(std::size_t index) {
    return [progress = teller_.between(0, 1, Stage::cause, index)](int runs) {
      if (progress) {
        progress(std::min(1.0 * runs / Inquiry::run_budget, 1.0));
      }
    };
  }

  /// The search runs the model many times, so it keeps to the sample that fares worst.
  Cause diagnose(std::size_t index) {
    const Column& column = *columns_[index];
    const Limit limit = report_.plans[index].limit;
    const auto& [own_outputs, own_yardstick] = study_.own_standard();
    Damage focus = report_.plans[index].damage;
    std::size_t worst = report_.plans[index].worst_sample;
    if (study_.has_original()) {
      // Nodes can be tried only against the file's own reference, which has its stored weights.
      const Damage stored = report_.yardstick->worst(own_outputs, limit);
      focus = own_yardstick->worst(column.outputs, limit);
      if (stored.excess() >= focus.excess()) {
        return cause_in_weights(stored);
      }
      worst = own_yardstick->worst_run(focus, column.outputs, limit);
    }
    const bool is_alone = column.outputs.size() == 1;
    const Gauge gauge = [&](std::span<const Tensor> outputs) {
      return own_yardstick->follow(focus, worst, outputs, limit);
    };
    const auto search = [&](const Reference& reference, const Column& seen) {
      Inquiry inquiry{program_of(prepared_, worst), reference, seen,
                      prepared_.samples[worst],     gauge,     run_listener(index)};
      inquiry.count_runs(is_alone ? 0 : 3);
      return find_cause(inquiry, limit.error);
    };
    if (is_alone) {
      return search(study_.own_reference(), column);
    }
    Reference reference{prepared_.variants.empty()
                            ? study_.own_reference().planned
                            : reference_of(study_.reference_plan(), prepared_.variants[worst])};
    Column alone = column_for(column, worst);
    measure_columns(reference, {&alone, 1}, {prepared_.samples[worst]});
    if (request_.keeps_measured_nodes) {
      report_.plans[index].measured = {alone.nodes, worst};
    }
    Cause cause = search(reference, alone);
    if (focus.kind == Damage::Kind::channel || focus.index == Damage::all) {
      cause.message += text(" These figures are of sample ", worst, ", the worst.");
    }
    return cause;
  }

  Study& study_;
  const Prepared& prepared_;
  const CompareRequest& request_;
  Teller teller_;
  Labels labels_;
  std::vector<Column*> columns_;
  CompareReport report_;
};

}  // namespace

Outcome<CompareReport> compare_model(const Source& source, const CompareRequest& request) {
  return Study::open(source, request.inputs, request.measure).and_then([&](Study study) {
    return compare_in(study, request);
  });
}

Outcome<CompareReport> compare_prepared(const Model& model, const Prepared& prepared,
                                        const CompareRequest& request,
                                        const std::optional<Original>& original) {
  return Study::of(model, prepared, request.measure, original).and_then([&](Study study) {
    return Comparer{study, request}.run();
  });
}

Outcome<CompareReport> compare_in(Study& study, const CompareRequest& request) {
  return comparison_outcome(study, [&] { return Comparer{study, request}.run(); });
}

Outcome<PlanRuns> run_plans(Study& study, const CompareRequest& request) {
  return comparison_outcome(study, [&]() -> Outcome<PlanRuns> {
    Teller teller{request};
    const std::vector<Column*> columns = study.columns_for(request.plans);
    const PlanRuns runs{count_waiting(columns)};
    run_columns(study, columns, teller, 0);
    return runs;
  });
}

Outcome<ReferenceRun> run_reference(Study& study, const CompareRequest& request) {
  return comparison_outcome(study, [&]() -> Outcome<ReferenceRun> {
    Teller teller{request};
    ReferenceRun run;
    if (auto errors =
            reference_stop(study, [&] { run = study.reference_run(teller.between(0, 1)); })) {
      return std::unexpected{std::move(*errors)};
    }
    return run;
  });
}

std::vector<Plan> default_plans(const Origins& origins) {
  // A bare narrow format rounds inside sums, which accelerators do not.
  const bool is_mixed = has_narrow_floats(origins);
  return {parse_plan(is_mixed ? "declared,compute=float32" : "declared"),
          parse_plan("bfloat16,compute=float32"), parse_plan("float16,compute=float32"),
          parse_plan("fp8")};
}

}  // namespace ulpscope
