#include "codecs/stablehlo/settings.hpp"

#include <cmath>

#include "codecs/stablehlo/types.hpp"
#include "number/decimal.hpp"
#include "ops/formulas.hpp"
#include "ops/quantise.hpp"

namespace ulpscope::stablehlo {
namespace {

/// Where the peak gives no usable scale, it is 1.
NodeId dynamic_scale(const Composer& c, NodeId x, const Quantisation& quantisation) {
  const Format format = c.builder().element_of(x).format();
  const auto constant = [&](const Format& from, const Word& word) {
    return c.builder().constant(Arithmetic{}.cast(Tensor::scalar(from, word), format));
  };
  const Indices axes = quantisation.scaling == Scaling::tensor ? indices_below(c.shape().rank())
                                                               : c.node().list("axes");
  const NodeId zero = constant(format, format.zero());
  const NodeId peak = c.fold(c.apply("abs", {x}), zero, axes, "maximum");
  const NodeId scale =
      c.divide(peak, constant(quantisation.element, quantisation.element.largest()));
  const NodeId is_positive = c.compare(scale, Comparison::greater, zero);
  const NodeId is_usable = c.apply("ulpscope.and", {is_positive, c.is_finite(scale)});
  return c.select(is_usable, scale, constant(format, format.one()));
}

}  // namespace

void refuse_setting(std::string_view what) {
  fail(error(codes::unsupported, "StableHLO cannot express ", what)
           .with_fix("leave that out of the plan, or convert to an artifact"));
}

void require_expressible_settings(const Node& node) {
  const auto& [rounding, sums, key] = node.arithmetic;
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

NodeId quantisation(const Composer& c) {
  const Quantisation quantisation = ops::quantisation_of(c.node());
  if (quantisation.scaling > Scaling::channel) {
    refuse_setting("the scales of a block format");
  }
  require_element_type(quantisation.element);
  Builder& builder = c.builder();
  const Format& given = c.element().format();
  const Format format = formats::float32.holds(given) ? formats::float32 : given;
  const bool saturates = c.saturates();
  const auto rounded = [&](NodeId x, const Format& to, bool must_saturate) {
    return must_saturate && to != format ? c.saturating_convert(x, to)
                                         : steps::convert(builder, x, to);
  };
  const auto through_elements = [&](NodeId x) {
    const bool clips = saturates || quantisation.is_dynamic() || ops::is_set(c.node(), "saturate");
    const NodeId elements = rounded(x, quantisation.element, clips);
    return steps::convert(builder, elements, format);
  };

  const NodeId x = steps::convert(builder, c.operand(), format);
  if (quantisation.scaling == Scaling::none) {
    return rounded(through_elements(x), given, saturates);
  }
  const NodeId scale =
      quantisation.is_dynamic()
          ? dynamic_scale(c, x, quantisation)
          : c.scalar(format,
                     parse_decimal(format, quantisation.scale, Rounding::nearest_even)->word);
  return rounded(c.multiply(through_elements(c.divide(x, scale)), scale), given, saturates);
}

}  // namespace ulpscope::stablehlo
