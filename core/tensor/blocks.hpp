#pragma once

// The one loop behind every elementwise operation.

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "number/flags.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// Corresponding elements of the operands and the result, side by side.
struct Block {
  /// Small enough that a block's operands and temporaries stay in the first-level cache.
  static constexpr std::size_t capacity = 512;
  static constexpr std::size_t max_operands = 3;

  std::array<const std::byte*, max_operands> operands{};
  std::byte* result = nullptr;
  std::size_t count = 0;
  /// How many elements come before it.
  std::size_t start = 0;
};

/// The elements of a block that a kernel leaves to the exact arithmetic.
using Undecided = std::vector<std::size_t>;

/// Writes a block's result and raises its flags. Rare elements, such as NaNs with their payloads,
/// it lists as undecided, and for those it raises no flag that the exact arithmetic would not.
using BlockKernel = std::function<void(const Block&, Flags&, Undecided&)>;

/// Broadcasts the operands against each other, and has `fill` write the result block by block.
/// Along an axis where every operand repeats, one element is computed and the result repeats it.
Tensor map_blocks(std::span<const Tensor> operands, const ElementType& result_type,
                  const std::function<void(const Block&)>& fill);

}  // namespace ulpscope
