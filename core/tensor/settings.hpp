#pragma once

// How a node's arithmetic departs from the default, which is to round to nearest, and to sum
// forward in the node's own format.

#include <cstdint>
#include <optional>

#include "number/rounding_rule.hpp"
#include "tensor/matrix_unit.hpp"

namespace ulpscope {

enum class Order : std::uint8_t {
  forward,
  reverse,
  /// Neighbours in pairs, then those sums in pairs, and so on.
  pairwise,
  /// Each block of terms forward, then the blocks' sums forward.
  blocks,
};

struct SumRule {
  /// The format of the products and the running sums.
  std::optional<Format> accumulator;
  Order order = Order::forward;
  std::int64_t block_size = 0;

  friend bool operator==(const SumRule&, const SumRule&) = default;
};

struct ArithmeticSettings {
  RoundingRule rounding;
  SumRule sums;
  /// Stochastic draws are a function of this key and of the place of the rounding in the node.
  std::uint64_t key = 0;
  /// Of a product or a convolution, whose sums then follow this and not `sums`.
  std::optional<DeviceRule> device;

  friend bool operator==(const ArithmeticSettings&, const ArithmeticSettings&) = default;
};

}  // namespace ulpscope
