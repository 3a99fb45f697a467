#pragma once

#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct Calibration {
  /// With the ranges that were seen, in place of any that it had.
  Plan plan;
  InputReport inputs;
};

/// Notes the least and greatest value of each activation that the plan quantises, over all samples
/// of a run with nothing quantised. It throws `ArgumentError` if the plan has no such scale to fix.
Outcome<Calibration> calibrate(const Source& source, const InputRequest& inputs, const Plan& plan);

}  // namespace ulpscope
