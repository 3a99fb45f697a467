#pragma once

// Whether a model is sound, and takes what it was given. Nothing runs.

#include <optional>
#include <string>
#include <vector>

#include "codecs/formula/reader.hpp"
#include "precision/plan.hpp"
#include "tasks/summary.hpp"

namespace ulpscope {

struct CheckRequest {
  InputRequest inputs;
  formula::Settings parameters;
  Plan plan;
};

struct DimensionUse {
  NodeName input;
  Index axis = 0;
};

struct CheckedDimension {
  std::string name;
  /// Absent if no sizes were found at which the model runs.
  std::optional<Index> size;
  bool is_assumed = false;
  std::vector<DimensionUse> uses;
};

struct CheckReport {
  ModelStatus status = ModelStatus::invalid;
  Diagnostics diagnostics;
  std::vector<CheckedDimension> dimensions;

  [[nodiscard]] bool is_sound() const {
    return status == ModelStatus::valid || status == ModelStatus::runnable;
  }
};

/// A faulty model is an answer. Only inputs, parameters or a plan that do not suit it are refused.
Outcome<CheckReport> check_model(const Source& source, const CheckRequest& request);

struct PlanWarnings {
  Diagnostics warnings;
};

/// What the plan does to the model's constants and weights. The warnings take a look at every
/// weight. Without them, it tells only whether the plan is refused.
Outcome<PlanWarnings> check_plan(const Source& source, const InputRequest& inputs, const Plan& plan,
                                 bool warns);

}  // namespace ulpscope
