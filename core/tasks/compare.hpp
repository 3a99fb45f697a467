#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/cause.hpp"
#include "analysis/outputs.hpp"
#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct PlanReport {
  Plan plan;
  /// It ended this plan's run, which then has no outputs.
  std::optional<Diagnostic> refusal;
  /// Of all the samples, batched as the inputs were.
  std::vector<Tensor> outputs;
  std::vector<OutputQuality> qualities;
  /// By origin.
  std::vector<NodeStatistics> nodes;
  /// The largest relative error of any output, and the most that it may be.
  double error = 0;
  double limit = 0;
  std::optional<Cause> cause;
  Diagnostics warnings;

  [[nodiscard]] bool is_finite() const { return !refusal && are_finite(qualities); }
  [[nodiscard]] bool is_within_limit() const { return !refusal && error <= limit; }
};

struct ObservedReport {
  std::vector<Tensor> outputs;
  /// Against the reference.
  std::vector<OutputQuality> qualities;
  /// From each plan's outputs, and the place of the least. A refused plan is infinitely far.
  std::vector<double> distances;
  std::optional<std::size_t> closest;
};

struct CompareReport {
  std::shared_ptr<const Origins> origins;
  /// With its notes comes the warning that the reference is not finite.
  InputReport inputs;
  /// It has no statistics of nodes.
  PlanReport reference;
  SampleOutputs reference_samples;
  std::vector<PlanReport> plans;
  std::optional<ObservedReport> observed;
};

struct CompareProgress {
  /// The plan whose cause is being sought, or none while all are being run.
  std::optional<std::size_t> plan;
  /// From 0 to 1, within that stage.
  double done;
};

struct CompareRequest {
  InputRequest inputs;

  std::vector<Plan> plans;
  Plan reference{{.base = formats::float64}};
  /// Without one, each plan has the limit that suits its narrowest format.
  std::optional<double> max_error;
  std::vector<GivenInput> observed;
  bool finds_causes = true;

  std::function<void(const CompareProgress&)> on_progress;
  /// Gets the report so far, before each search for a cause.
  std::function<void(const CompareReport&)> on_partial_report;
};

Outcome<CompareReport> compare_model(const Source& source, const CompareRequest& request);

/// The same once the inputs have been prepared. Those of the request are not looked at.
/// It calls `fail` if memory runs out.
Outcome<CompareReport> compare_prepared(const Model& model, const Prepared& prepared,
                                        const CompareRequest& request);

/// The file's own types, and the three ways in which models are most often narrowed.
std::vector<Plan> default_plans(const Origins& origins);

/// What the plan does to the model's constants and weights. Nothing runs.
Outcome<Diagnostics> check_plan(const Source& source, const InputRequest& inputs, const Plan& plan);

}  // namespace ulpscope
