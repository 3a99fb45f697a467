#include "codecs/stablehlo/settings.hpp"

#include <cmath>

#include "codecs/stablehlo/types.hpp"

namespace ulpscope::stablehlo {

void refuse_setting(std::string_view what) {
  fail(error(codes::unsupported, "StableHLO cannot express ", what)
           .with_fix("leave that out of the plan, or convert to an artifact"));
}

void require_expressible_settings(const Node& node) {
  const auto& [rounding, sums, key, device] = node.arithmetic;
  if (device) {
    refuse_setting(text("the sums of device=", device->unit.device));
  }
  if (!rounding.is_nearest()) {
    refuse_setting("a rounding other than to nearest");
  }
  if (rounding.flushes) {
    refuse_setting("the flushing of subnormals");
  }
  if (sums.order != Order::forward) {
    refuse_setting("an order of summing");
  }
  if (sums.accumulator) {
    require_element_type(*sums.accumulator);
  }
}

NodeId saturated_iota(const Composer& c) {
  const Format& format = c.element().format();
  const auto length = static_cast<double>(c.shape()[c.node().integer("iota_dimension")]);
  const Format counted = std::ilogb(length) < format.max_exponent() ? format : formats::float32;
  return c.rounded(
      c.builder().add_typed(c.node().kind, {}, c.node().attributes, {counted, c.shape()}), format);
}

}  // namespace ulpscope::stablehlo
