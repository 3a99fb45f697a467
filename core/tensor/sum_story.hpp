#pragma once

#include "tensor/ordered_sum.hpp"
#include "tensor/recording.hpp"

namespace ulpscope {

/// The steps of one element's sum. Of a long one it keeps the first few thousand, the step at which
/// it stalls, and the last.
Recording::Story tell_sum(const OrderedSum& sum, Index element);

}  // namespace ulpscope
