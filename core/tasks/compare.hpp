#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/cause.hpp"
#include "tasks/observed_match.hpp"
#include "tasks/standing.hpp"
#include "tasks/study.hpp"

namespace ulpscope {

/// Statistics that a finding needed.
struct MeasuredNodes {
  /// By origin.
  std::vector<NodeStatistics> nodes;
  /// Absent if they are of all the samples.
  std::optional<std::size_t> sample;
};

struct PlanReport {
  Plan plan;
  /// It ended this plan's run, which then has no outputs.
  std::optional<Diagnostic> refusal;
  /// Of all the samples, batched as the inputs were.
  std::vector<Tensor> outputs;
  std::vector<OutputQuality> qualities;
  /// By origin. It is empty unless the request measures nodes.
  std::vector<NodeStatistics> nodes;
  /// Only if the request keeps them.
  std::optional<MeasuredNodes> measured;
  /// The largest relative error of any output.
  double error = 0;
  Limit limit{0};
  /// What is furthest past its limit, or nearest to it.
  Damage damage;
  Verdict verdict = Verdict::within;
  /// By output.
  std::vector<std::string> hidden_damage;
  /// The run in which that damage is greatest.
  std::size_t worst_sample = 0;
  std::optional<Cause> cause;
  Diagnostics warnings;
  /// Less any that the cause repeats.
  Diagnostics warnings_beside_cause;
  /// Whether a warning of an overflow may be missing, because the request asked for none.
  bool may_overflow = false;

  [[nodiscard]] bool is_finite() const { return !refusal && are_finite(qualities); }
  [[nodiscard]] bool is_within_limit() const { return verdict == Verdict::within; }
};

struct ObservedReport {
  std::vector<Tensor> outputs;
  /// Against the reference.
  std::vector<OutputQuality> qualities;
  Limit limit{0};
  Verdict verdict = Verdict::within;
  /// By output.
  std::vector<std::string> hidden_damage;
  ObservedMatch match;
};

struct CompareReport {
  std::shared_ptr<const Origins> origins;
  /// With its notes comes the warning that the reference is not finite.
  InputReport inputs;
  /// It has no statistics of nodes.
  PlanReport reference;
  std::shared_ptr<const Yardstick> yardstick;
  std::vector<PlanReport> plans;
  std::optional<ObservedReport> observed;
  /// Whether every limit that was given is met.
  bool passed = true;
};

struct CompareProgress {
  enum class Stage : std::uint8_t { run, nodes, cause };
  static constexpr auto stage_names = std::to_array<std::string_view>({"run", "nodes", "cause"});

  Stage stage;
  /// The plan whose cause is being sought.
  std::optional<std::size_t> plan;
  /// From 0 to 1, within that stage.
  double done;
};

/// The plans for which a cause is sought.
enum class Causes : std::uint8_t { none, unusual, all };

struct CompareRequest {
  InputRequest inputs;

  std::vector<Plan> plans;
  Measure measure;
  std::vector<GivenInput> observed;
  Causes causes = Causes::unusual;
  /// Without this, nodes are measured only where a cause or a warning needs them.
  bool measures_nodes = true;
  /// Whether the report has the statistics that were measured for those.
  bool keeps_measured_nodes = false;
  /// Without this or a cause to seek, nothing follows the verdicts.
  bool warns_of_overflows = true;

  std::function<void(const CompareProgress&)> on_progress;
  /// Gets the report so far, once it has its verdicts and before each slow step after them.
  std::function<void(const CompareReport&)> on_partial_report;
};

Outcome<CompareReport> compare_model(const Source& source, const CompareRequest& request);

/// The same once the inputs have been prepared. Those of the request are not looked at.
/// It calls `fail` if memory runs out.
Outcome<CompareReport> compare_prepared(const Model& model, const Prepared& prepared,
                                        const CompareRequest& request,
                                        const std::optional<Original>& original = std::nullopt);

/// The same with what the study has computed already. Its inputs and its reference stand in place
/// of the request's.
Outcome<CompareReport> compare_in(Study& study, const CompareRequest& request);

struct PlanRuns {
  /// Of the plans that had not run before.
  Index count;
};

/// Does the runs that the verdicts on these plans need, and leaves them in the study.
Outcome<PlanRuns> run_plans(Study& study, const CompareRequest& request);

/// Runs the reference, unless the study has it.
Outcome<ReferenceRun> run_reference(Study& study, const CompareRequest& request);

/// The file's own types, and the three ways in which models are most often narrowed.
std::vector<Plan> default_plans(const Origins& origins);

}  // namespace ulpscope
