#pragma once

// Elementwise operations in SIMD lanes. Each function gives an empty kernel where the type or the
// rule does not fit. A `key` is that of the operation's stochastic draws.

#include <cstdint>

#include "number/elementary.hpp"
#include "number/rounding_rule.hpp"
#include "tensor/blocks.hpp"
#include "tensor/operation.hpp"

namespace ulpscope::lanes {

BlockKernel operation_kernel(Operation operation, const Format& format,
                             const RoundingRule& rule = {}, std::uint64_t key = 0);
BlockKernel comparison_kernel(Comparison comparison, const Format& format);
BlockKernel cast_kernel(const ElementType& from, const ElementType& to, const RoundingRule& rule,
                        std::uint64_t key = 0);

// These two round to nearest.
BlockKernel function_kernel(scalar::Function function, const Format& format);
BlockKernel power_kernel(const Format& format);

// Integers and bools of up to 64 bits.
BlockKernel integer_kernel(Operation operation, const ElementType& type);
BlockKernel integer_kernel(Comparison comparison, const IntegerFormat& format);
/// The only float that it casts to is binary64, and there it gives a NaN for what would be rounded.
BlockKernel integer_cast_kernel(const IntegerFormat& from, const ElementType& to);

}  // namespace ulpscope::lanes
