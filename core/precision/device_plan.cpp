#include "precision/device_plan.hpp"

#include <algorithm>

#include "precision/widening.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

/// That of the operands of products, where the plan alone says.
std::optional<ElementType> planned_operands(const Precision& precision) {
  if (precision.operands) {
    return precision.operands->element;
  }
  return precision.autocast ? precision.autocast : precision.base;
}

std::expected<DeviceRule, std::string> rule_for(const Precision& precision,
                                                const ElementType& operands) {
  return device_rule(precision.device, operands,
                     precision.sums.accumulator.value_or(formats::float32), precision.promotion);
}

bool is_full_width(const ElementType& type) {
  return type.is_float() && type.format().holds(formats::float32);
}

constexpr std::string_view narrowing_advice =
    "add operands= with one of those, or begin with one, as in float16,compute=float32";

/// An experiment on range must leave the unit's loss of digits as it is.
DeviceRule extended(DeviceRule rule) {
  rule.unit.operands = with_more_range(rule.unit.operands);
  if (rule.unit.accumulator != formats::float32) {
    rule.unit.accumulator = with_more_range(rule.unit.accumulator);
    rule.unit.exponent_floor.reset();
  }
  return rule;
}

}  // namespace

std::vector<DeviceOffer> offers_of(std::string_view device) {
  std::vector<DeviceOffer> offers;
  const auto offer = [&](std::string_view label, std::string_view start, Index promotion = 0) {
    Precision precision = parse_precision(start);
    precision.device = device;
    precision.promotion = promotion;
    const auto rule = rule_for(precision, *planned_operands(precision));
    // Promotion is for the units whose sums are narrower than float32.
    if (rule && (promotion == 0 || rule->unit.truncated_bits < formats::float32.fraction_bits)) {
      offers.push_back({text(label), to_text(precision), rule->unit.is_measured});
    }
  };
  offer("float16", "float16,compute=float32");
  offer("bfloat16", "bfloat16,compute=float32");
  offer("tf32", "tf32-matmul");
  offer("fp8", "fp8");
  offer("fp8, promoted", "fp8", usual_promotion);
  return offers;
}

std::optional<std::string> device_fault(const Precision& precision) {
  if (precision.device.empty()) {
    return precision.promotion > 0 ? std::optional{text("promote= needs device=")} : std::nullopt;
  }
  const std::optional<ElementType> operands = planned_operands(precision);
  if (!operands) {
    return std::nullopt;
  }
  if (const auto rule = rule_for(precision, *operands); !rule) {
    return rule.error() + (is_full_width(*operands) ? text(": ", narrowing_advice) : "");
  }
  // Weights of another type are scaled back first, which 8 bits are too few for.
  if (const auto& weights = precision.weights;
      weights && weights->element != *operands && operands->width() <= 8) {
    return text("device=", precision.device, " multiplies two operands of one format, not ",
                *operands, " by ", weights->element);
  }
  return std::nullopt;
}

std::string device_in_words(const Precision& precision) {
  const std::optional<ElementType> operands = planned_operands(precision);
  const bool is_measured =
      operands ? rule_for(precision, *operands)->unit.is_measured
               : std::ranges::any_of(units_of(precision.device), &MatrixUnit::is_measured);
  return text("products summed as on ", find_device(precision.device)->title,
              precision.promotion > 0 ? text(", promoted every ", precision.promotion) : "",
              is_measured ? "" : " (modelled, never measured)");
}

std::optional<DeviceRule> DevicePlacer::place(const Treatment& treatment,
                                              const ElementType& operands) {
  const auto rule = rule_for(treatment.precision, operands);
  if (is_full_width(operands)) {
    passed_over_ = error(codes::unsupported_type, rule.error(), ", which every product here has")
                       .with_fix(text(narrowing_advice));
    return std::nullopt;
  }
  has_placed_any_ = true;
  if (treatment.is_kept) {
    return std::nullopt;
  }
  if (!rule) {
    fail(error(codes::unsupported_type, rule.error()));
  }
  if (!treatment.has_extended_range) {
    return *rule;
  }
  // No unit has more range than float32, and those with as much lose next to nothing.
  const bool can_grow = rule->unit.operands.exponent_bits < formats::float32.exponent_bits;
  return can_grow ? std::optional{extended(*rule)} : std::nullopt;
}

}  // namespace ulpscope
