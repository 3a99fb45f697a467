#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "number/rounding.hpp"
#include "tensor/contraction.hpp"
#include "tensor/devices/block_sum.hpp"

namespace ulpscope {

/// The float32 word of every dot product that is NaN, as on NVIDIA's units.
inline constexpr std::uint32_t device_nan = 0x7fffffff;

/// Hears how one sum goes on a device.
struct DeviceListener {
  std::function<void(Index first_term, std::span<const FactorPair>, double addend, const BlockSum&)>
      on_block;
  /// The float32 total so far, the sum of the next run, and what they make.
  std::function<void(const Word& total, const Word& run, const Rounded& result)> on_promotion;
};

/// The definition of one element of a contraction on a device. The operands have the unit's format,
/// and the result is in float32.
Rounded sum_on_device(const Contraction& contraction, const DeviceRule& rule, std::size_t element,
                      const DeviceListener& listener = {});

}  // namespace ulpscope
