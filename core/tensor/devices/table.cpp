#include "tensor/devices/table.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace ulpscope {
namespace {

constexpr auto device_table = std::to_array<Device>({
    {"v100", "V100", "NVIDIA Volta"},
    {"a100", "A100", "NVIDIA Ampere: A100, A2"},
    {"ada", "Ada", "NVIDIA Ada Lovelace: L40S, RTX 1000"},
    {"h100", "H100", "NVIDIA Hopper: H100, H200"},
    {"b200", "B200", "NVIDIA Blackwell"},
    {"mi250x", "MI250X", "AMD CDNA 2"},
    {"mi300x", "MI300X", "AMD CDNA 3"},
});

std::vector<MatrixUnit> make_units() {
  using enum MatrixUnit::Step;
  constexpr Format half = formats::float16;
  constexpr Format brain = formats::bfloat16;
  constexpr Format single = formats::float32;
  constexpr Format tf32 = Format::standard(8, 10);
  constexpr Format e4m3 = Format::standard(4, 3, Encoding::finite_max_nan);
  constexpr Format e5m2 = Format::standard(5, 2);
  constexpr auto none = std::nullopt;
  constexpr auto nearest = std::nullopt;
  constexpr bool measured = true;
  constexpr bool modelled = false;
  // Device, operands, accumulator, step, block length, aligned bits, floor, truncated bits.
  return {
      {"v100", half, single, fused, 4, 23, none, 23, measured},
      {"v100", half, half, fused, 4, 23, -19, nearest, measured},

      {"a100", half, single, fused, 8, 24, -132, 23, measured},
      {"a100", brain, single, fused, 8, 24, -132, 23, measured},
      {"a100", tf32, single, fused, 4, 24, -132, 23, measured},
      {"a100", half, half, fused, 8, 24, -20, nearest, measured},

      {"ada", half, single, fused, 8, 24, -132, 23, measured},
      {"ada", brain, single, fused, 8, 24, -132, 23, measured},
      {"ada", tf32, single, fused, 4, 24, -132, 23, measured},
      {"ada", e4m3, single, fused, 16, 13, none, 13, measured},
      {"ada", e5m2, single, fused, 16, 13, none, 13, measured},
      {"ada", half, half, fused, 8, 24, -20, nearest, measured},
      {"ada", e4m3, half, fused, 16, 13, none, nearest, measured},
      {"ada", e5m2, half, fused, 16, 13, none, nearest, measured},

      {"h100", half, single, fused, 16, 25, -133, 23, measured},
      {"h100", brain, single, fused, 16, 25, -133, 23, measured},
      {"h100", tf32, single, fused, 8, 25, -133, 23, measured},
      {"h100", e4m3, single, fused, 32, 13, none, 13, measured},
      {"h100", e5m2, single, fused, 32, 13, none, 13, measured},
      {"h100", half, half, fused, 16, 25, -21, nearest, measured},
      {"h100", e4m3, half, fused, 32, 13, none, nearest, modelled},
      {"h100", e5m2, half, fused, 32, 13, none, nearest, modelled},

      {"b200", half, single, fused, 16, 25, -133, 23, measured},
      {"b200", brain, single, fused, 16, 25, -133, 23, measured},
      {"b200", tf32, single, fused, 8, 25, -133, 23, measured},
      {"b200", e4m3, single, fused, 32, 25, none, 23, modelled},
      {"b200", e5m2, single, fused, 32, 25, none, 23, modelled},
      {"b200", half, half, fused, 16, 25, -21, nearest, measured},
      {"b200", e4m3, half, fused, 32, 25, none, nearest, modelled},
      {"b200", e5m2, half, fused, 32, 25, none, nearest, modelled},

      {"mi250x", half, single, tree, 4, 0, none, nearest, modelled},
      {"mi250x", brain, single, tree, 4, 0, none, nearest, modelled},

      {"mi300x", half, single, late, 8, 24, none, nearest, modelled},
      {"mi300x", brain, single, late, 8, 24, none, nearest, modelled},
      {"mi300x", tf32, single, late, 4, 24, none, nearest, modelled},
  };
}

/// The distinct formats that one field has among these units.
std::string formats_of(std::span<const MatrixUnit> units, Format MatrixUnit::* field) {
  std::vector<std::string> names;
  for (const MatrixUnit& unit : units) {
    if (const std::string name = to_text(unit.*field); !std::ranges::contains(names, name)) {
      names.push_back(name);
    }
  }
  return listed(names, "or");
}

}  // namespace

std::span<const Device> devices() { return device_table; }

const Device* find_device(std::string_view name) {
  const auto found = std::ranges::find(device_table, name, &Device::name);
  return found != device_table.end() ? &*found : nullptr;
}

std::vector<MatrixUnit> units_of(std::string_view device) {
  static const std::vector<MatrixUnit> all = make_units();
  std::vector<MatrixUnit> units = all;
  std::erase_if(units, [&](const MatrixUnit& unit) { return unit.device != device; });
  return units;
}

std::expected<DeviceRule, std::string> device_rule(std::string_view device,
                                                   const ElementType& operands,
                                                   const Format& accumulator,
                                                   std::int64_t promotion) {
  const std::vector<MatrixUnit> all = units_of(device);
  std::vector<MatrixUnit> units = all;
  std::erase_if(units, [&](const MatrixUnit& unit) { return operands != unit.operands; });
  if (units.empty()) {
    return std::unexpected{text("device=", device, " multiplies ",
                                formats_of(all, &MatrixUnit::operands), ", but not ", operands)};
  }
  const auto unit = std::ranges::find(units, accumulator, &MatrixUnit::accumulator);
  if (unit == units.end()) {
    return std::unexpected{text("device=", device, " sums products of ", operands, " in ",
                                formats_of(units, &MatrixUnit::accumulator), ", but not in ",
                                accumulator)};
  }
  if (promotion % unit->block_length != 0) {
    return std::unexpected{text("device=", device, " sums products of ", operands, " in blocks of ",
                                unit->block_length, ", so promote= takes a multiple of that, not ",
                                promotion)};
  }
  return DeviceRule{*unit, promotion};
}

}  // namespace ulpscope
