#pragma once

#include "precision/plan.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {

/// The float format of least precision that a run under these treatments rounds to.
Format narrowest_format(const Program& program, const Treatments& treatments);

/// The relative error that a healthy model stays within: 0.001 for float32, 0.01 for float16, 0.05
/// for bfloat16 and 0.3 for e4m3.
double default_error_limit(const Format& narrowest);

}  // namespace ulpscope
