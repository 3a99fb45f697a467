#pragma once

// What `device=` and `promote=` mean for a plan, and for each of its products.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/diagnostic.hpp"
#include "precision/treatment.hpp"
#include "precision/weight_roles.hpp"

namespace ulpscope {

/// DeepSeek-V3's.
inline constexpr Index usual_promotion = 128;

/// One of the usual ways to run a model on a device.
struct DeviceOffer {
  std::string label;
  std::string plan;
  bool is_measured;
};

std::vector<DeviceOffer> offers_of(std::string_view device);

/// Why no model could run on the plan's device, if that is so.
std::optional<std::string> device_fault(const Precision& precision);

/// A phrase for `assumptions_of`. The plan has a device.
std::string device_in_words(const Precision& precision);

/// With the file's own types, operands in tf32 or bfloat16 and with no scale stand for what a
/// device does by default. A product that asks for a precision or an algorithm gets what it asks
/// for.
std::optional<Quantisation> as_product_allows(const Node& product, const Quantisation& operands);

/// Whether the node is a product of floats whose plan has a device, which it may yet not use.
bool is_on_device(const Program& program, const Node& node, const Precision& precision);

/// What the product would multiply if it were not kept. Inside a node, such as an attention,
/// operands are rounded to this as well.
ElementType unit_operands(const Program& program, const Node& product, const Precision& precision,
                          const WeightRoles& roles);

/// The device gets the elements. Others, such as 4-bit weights, are scaled back beforehand.
bool is_for_unit(const std::optional<DeviceRule>& device,
                 const std::optional<Quantisation>& quantisation);

using UnitQuantisations = std::array<std::optional<Quantisation>, 2>;

/// Gives a planned product the arithmetic of the unit that `DevicePlacer` found, or of none.
void put_on_device(Node& product, const Treatment& treatment,
                   const std::optional<DeviceRule>& device, const UnitQuantisations& operands);

/// Puts the products of one program on their devices.
class DevicePlacer {
 public:
  /// For a product whose treatment has a device, and whose operands the plan gives this type. One
  /// that is kept, or in float32 or wider, does not use the matrix unit. It calls `fail` on any
  /// other type that the device lacks.
  std::optional<DeviceRule> place(const Treatment& treatment, const ElementType& operands);

  /// A column in which no product uses the device would only seem to be that device's.
  [[nodiscard]] std::optional<Diagnostic> fault() const {
    return has_placed_any_ ? std::nullopt : passed_over_;
  }

 private:
  bool has_placed_any_ = false;
  std::optional<Diagnostic> passed_over_;
};

}  // namespace ulpscope
