#pragma once

#include <cstddef>

#include "number/flags.hpp"
#include "tensor/contraction.hpp"

namespace ulpscope::lanes {

bool can_contract(const Format& format);

/// A contraction under the default settings, in SIMD lanes.
void contract(const Contraction& contraction, std::byte* result, Flags& flags);

}  // namespace ulpscope::lanes
