#pragma once

#include <optional>

#include "analysis/verdict/yardstick.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {

/// The fewest significant bits that a run under these treatments rounds to.
int least_precision(const Program& program, const Treatments& treatments);

/// The relative error that a healthy model stays within: 0.001 for float32, 0.01 for float16, 0.05
/// for bfloat16 and 0.3 for e4m3. It tells whether to look for a fault, and approves nothing.
double usual_error(int precision);

/// The limit given, or else the usual error, as far as anyone would ship a model with that.
Limit limit_for(std::optional<double> given, double usual);

}  // namespace ulpscope
