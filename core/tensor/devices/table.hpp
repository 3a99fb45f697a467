#pragma once

// The GPUs whose sums ulpscope can repeat. docs/reference/devices.md gives the sources.

#include <cstdint>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/element_type.hpp"
#include "tensor/matrix_unit.hpp"

namespace ulpscope {

struct Device {
  std::string_view name;
  std::string_view title;
  /// The products that it stands for.
  std::string_view description;
};

std::span<const Device> devices();
/// Null if there is none of that name.
const Device* find_device(std::string_view name);

/// One for each format of operands and of sums that the device has.
std::vector<MatrixUnit> units_of(std::string_view device);

/// Or else why there is none, with what the device has instead.
std::expected<DeviceRule, std::string> device_rule(std::string_view device,
                                                   const ElementType& operands,
                                                   const Format& accumulator,
                                                   std::int64_t promotion);

}  // namespace ulpscope
