#pragma once

// What `device=` and `promote=` mean for a plan, and for each of its products.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/diagnostic.hpp"
#include "precision/treatment.hpp"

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
