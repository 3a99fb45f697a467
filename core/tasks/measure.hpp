#pragma once

// What a task holds a plan to.

#include <memory>
#include <optional>

#include "analysis/verdict/yardstick.hpp"
#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

/// The most trials of a search for a plan.
inline constexpr Index default_budget = 1000;

/// Another model with the same inputs and outputs, ready to run on the same samples.
struct Original {
  Planned planned;
  SampleOutputs samples;
  /// As in `Prepared`.
  std::vector<CheckedProgram> variants;
};

struct Measure {
  Plan reference{{.base = formats::float64}};
  /// Its outputs, under the reference's plan, stand in place of the model's own.
  std::shared_ptr<const Source> reference_model;
  /// Without any limit, each plan has the one on its error that suits its narrowest format.
  std::optional<double> max_error;
  TaskLimits task_limits;
  StatedKinds output_kinds;

  [[nodiscard]] bool has_limit() const { return max_error || task_limits.has_any(); }
  /// For a plan whose narrowest format has this usual error.
  [[nodiscard]] Limit limit(double usual, const Yardstick& yardstick) const;

  /// Every plan is held to the reference's shapes, branches and loops.
  [[nodiscard]] Leader leader() const { return {reference, true}; }
};

/// `outputs` names those of the model that `prepared` has, or is empty for all of them. There is no
/// result if the measure has no reference model.
Outcome<std::optional<Original>> prepare_original(const Measure& measure, const Model& model,
                                                  const InputRequest& request,
                                                  const Prepared& prepared,
                                                  const std::vector<std::string>& outputs = {});

/// Where random values ran in place of a tensor that was given, no verdict is about the user's
/// data.
std::optional<Diagnostic> find_unused_data(const InputReport& inputs);

/// Where a plan's quantisation finds nothing to quantise, no verdict is about that. The `fp8`
/// column is shown unasked for any model, and is then only one in bfloat16.
std::optional<Diagnostic> find_unquantised(const Prepared& prepared, const Plan& plan);

/// Weights that a file stores narrow have lost their original, so the reference has their error
/// too.
std::optional<Diagnostic> find_narrow_weights(const Program& program);

}  // namespace ulpscope
