#pragma once

#include "tensor/contraction.hpp"
#include "tensor/matrix_unit.hpp"
#include "tensor/recording.hpp"

namespace ulpscope {

/// One element's sum on a device, with a step for each block. Of a long one it keeps the first few
/// hundred, the first that fails, and the last. The block that loses most is told term by term.
Recording::Story tell_device_sum(const Contraction& contraction, const DeviceRule& rule,
                                 Index element);

}  // namespace ulpscope
