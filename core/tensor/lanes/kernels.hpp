#pragma once

// Elementwise operations in SIMD lanes. Each function gives an empty kernel where the format does
// not fit.

#include <cstddef>
#include <functional>
#include <vector>

#include "number/elementary.hpp"
#include "tensor/blocks.hpp"
#include "tensor/operation.hpp"

namespace ulpscope::lanes {

/// The elements of a block that a kernel leaves to the exact arithmetic.
using Undecided = std::vector<std::size_t>;

/// Writes a block's result and raises its flags. Rare elements, such as NaNs with their payloads,
/// it lists as undecided, and for those it raises no flag that the exact arithmetic would not.
using BlockKernel = std::function<void(const Block&, Flags&, Undecided&)>;

BlockKernel operation_kernel(Operation operation, const Format& format);
BlockKernel function_kernel(scalar::Function function, const Format& format);
BlockKernel comparison_kernel(Comparison comparison, const Format& format);
BlockKernel cast_kernel(const Format& from, const Format& to, Rounding rounding);

}  // namespace ulpscope::lanes
