#pragma once

#include <cstddef>

#include "number/flags.hpp"
#include "tensor/contraction.hpp"
#include "tensor/matrix_unit.hpp"

namespace ulpscope::lanes {

/// `sum_on_device` for every element, into float32 words. It declines sums that are so long that
/// their operands would take too much room as lanes.
[[nodiscard]] bool contract_on_device(const Contraction& contraction, const DeviceRule& rule,
                                      std::byte* result, Flags& flags);

}  // namespace ulpscope::lanes
