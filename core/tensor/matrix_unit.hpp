#pragma once

// How a GPU's matrix unit sums products of one format. The rows are in tensor/devices/table.cpp.

#include <cstdint>
#include <optional>
#include <string_view>

#include "number/format.hpp"

namespace ulpscope {

struct MatrixUnit {
  /// How a block of products joins the running sum.
  enum class Step : std::uint8_t {
    /// The products and the sum are cut below the largest of them, added, and rounded once.
    fused,
    /// The products are summed like that by themselves, and then added to the sum.
    late,
    /// In float32, by pairs, with no subnormal numbers.
    tree,
  };

  std::string_view device;
  Format operands;
  Format accumulator;
  Step step = Step::fused;
  /// How many products make a block.
  int block_length = 1;
  /// How many bits of a term are kept below the block's largest exponent.
  int aligned_bits = 0;
  /// The least that this exponent can be.
  std::optional<int> exponent_floor;
  /// A sum is cut toward zero to this many fraction bits. Otherwise it is rounded to nearest.
  std::optional<int> truncated_bits;
  /// Whether dot products from the hardware confirm the row.
  bool is_measured = false;

  friend bool operator==(const MatrixUnit&, const MatrixUnit&) = default;
};

struct DeviceRule {
  MatrixUnit unit;
  /// The unit sums each run of so many products, and those sums are added in float32. With 0 there
  /// is one run.
  std::int64_t promotion = 0;

  friend bool operator==(const DeviceRule&, const DeviceRule&) = default;
};

}  // namespace ulpscope
