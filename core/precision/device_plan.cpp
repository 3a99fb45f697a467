#include "precision/device_plan.hpp"

#include <algorithm>

#include "ops/dot_algorithm.hpp"
#include "ops/factors.hpp"
#include "ops/table.hpp"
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

std::optional<Quantisation> as_product_allows(const Node& product, const Quantisation& operands) {
  const bool is_device_default =
      operands.scaling == Scaling::none &&
      (operands.element == ops::tf32 || operands.element == formats::bfloat16);
  const bool has_algorithm = ops::algorithm_of(product.attributes).has_value();
  if (!is_device_default || (!has_algorithm && !product.attributes.has("precision"))) {
    return operands;
  }
  if (has_algorithm || product.choice("precision") == "HIGHEST") {
    return std::nullopt;
  }
  return Quantisation{ops::tf32};
}

bool is_on_device(const Program& program, const Node& node, const Precision& precision) {
  return !precision.device.empty() && is_product(node) && node.type.element.is_float() &&
         program.nodes[node.parents[0]].type.element.is_float();
}

ElementType unit_operands(const Program& program, const Node& product, const Precision& precision,
                          const WeightRoles& roles) {
  const bool has_own_types = !precision.base;
  if (precision.operands && (!precision.needs_weights || roles.has_weight(product))) {
    if (const auto allowed =
            has_own_types ? as_product_allows(product, *precision.operands) : precision.operands) {
      return allowed->element;
    }
  }
  if (!has_own_types) {
    return *precision.base;
  }
  if (const auto algorithm = ops::algorithm_of(product.attributes)) {
    return wider(algorithm->lhs, algorithm->rhs);
  }
  const auto format_of = [&](NodeId id) { return program.nodes[id].type.element.format(); };
  return wider(format_of(product.parents.front()), format_of(product.parents.back()));
}

bool is_for_unit(const std::optional<DeviceRule>& device,
                 const std::optional<Quantisation>& quantisation) {
  return device && quantisation && quantisation->element == device->unit.operands;
}

void put_on_device(Node& product, const Treatment& treatment,
                   const std::optional<DeviceRule>& device, const UnitQuantisations& operands) {
  product.attributes = ops::without_scalings(product.attributes);
  product.arithmetic.device = device;
  if (!device) {
    // `accumulate=` was meant for the unit, and a narrow base was not meant for these sums.
    const Format sums = wider(product.type.element.format(), formats::float32);
    product.arithmetic.sums = {treatment.has_extended_range ? with_more_range(sums) : sums};
    return;
  }
  product.arithmetic.sums = {};
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    if (is_for_unit(device, operands[operand])) {
      ops::set_scaling(product.attributes, operand, *operands[operand]);
    }
  }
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
