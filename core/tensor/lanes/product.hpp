#pragma once

#include <cstddef>

#include "tensor/contraction.hpp"

namespace ulpscope::lanes {

bool can_contract(const Format& format);

/// `contract_exactly` in SIMD lanes.
void contract(const Contraction& contraction, std::byte* result, Flags& flags);

}  // namespace ulpscope::lanes
