#pragma once

#include <optional>

#include "analysis/cause.hpp"

namespace ulpscope {

/// The cause, if the column has a device, and promoting its sums takes much of the error away.
std::optional<Cause> blame_accumulator(Inquiry& inquiry);

}  // namespace ulpscope
