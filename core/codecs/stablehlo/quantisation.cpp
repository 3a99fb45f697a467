// A quantised operand, spelled out in the steps that its kernel takes.

#include "codecs/stablehlo/settings.hpp"
#include "codecs/stablehlo/types.hpp"
#include "number/decimal.hpp"
#include "ops/quantise.hpp"
#include "ops/quantising/levels.hpp"

namespace ulpscope::stablehlo {
namespace {

void require_expressible(const Quantisation& quantisation) {
  if (quantisation.element == nf4()) {
    refuse_setting("the table of nf4");
  }
  if (quantisation.scaling == Scaling::group) {
    refuse_setting(
        text("scale=", quantisation.has_tiles ? "tile:" : "group:", quantisation.group_size));
  }
  if (quantisation.scaling > Scaling::group) {
    refuse_setting("the scales of a block format");
  }
  if (quantisation.element.is_float()) {
    require_element_type(quantisation.element.format());
  }
}

class QuantisationSteps {
 public:
  QuantisationSteps(const Composer& composer, Quantisation quantisation)
      : c_{composer}, quantisation_{std::move(quantisation)} {
    const Format& given = c_.element().format();
    const bool is_widened = formats::float32.holds(given) || quantisation_.element.is_integer();
    format_ = is_widened ? formats::float32 : given;
  }

  [[nodiscard]] NodeId add() const {
    const NodeId x =
        rounded(c_.operand(), format_, c_.saturates() && !format_.holds(c_.element().format()));
    const NodeId values = quantisation_.element.is_integer() ? by_integers(x) : by_floats(x);
    return rounded(values, c_.element().format(), c_.saturates());
  }

 private:
  [[nodiscard]] NodeId rounded(NodeId x, const Format& to, bool must_saturate) const {
    return must_saturate && to != c_.builder().element_of(x) ? c_.saturating_convert(x, to)
                                                             : steps::convert(c_.builder(), x, to);
  }

  [[nodiscard]] NodeId constant(const Tensor& scalar) const {
    return c_.builder().constant(Arithmetic{}.cast(scalar, format_));
  }
  [[nodiscard]] NodeId number(float value) const { return constant(ops::float32_scalar(value)); }

  [[nodiscard]] NodeId fixed_scale() const {
    const auto scale = parse_decimal(format_, quantisation_.scale, Rounding::nearest_even);
    return constant(Tensor::scalar(format_, scale->word));
  }

  /// Of 0 and the values that share a scale.
  [[nodiscard]] NodeId extreme(NodeId x, std::string_view combiner) const {
    const bool is_of_all = quantisation_.scaling == Scaling::tensor;
    return c_.fold(x, number(0),
                   is_of_all ? indices_below(c_.shape().rank()) : c_.node().list("axes"), combiner);
  }
  [[nodiscard]] NodeId peak(NodeId x) const { return extreme(c_.apply("abs", {x}), "maximum"); }

  /// Where the peak gives no usable scale, it is 1.
  [[nodiscard]] NodeId float_scale(NodeId x) const {
    const Format& element = quantisation_.element.format();
    const NodeId scale = c_.divide(peak(x), constant(Tensor::scalar(element, element.largest())));
    const NodeId is_positive = c_.compare(scale, Comparison::greater, number(0));
    return c_.select(c_.apply("ulpscope.and", {is_positive, c_.is_finite(scale)}), scale,
                     number(1));
  }

  [[nodiscard]] NodeId by_floats(NodeId x) const {
    const auto through_elements = [&](NodeId scaled) {
      const bool clips = c_.saturates() || quantisation_.is_dynamic() || quantisation_.saturates;
      return steps::convert(c_.builder(), rounded(scaled, quantisation_.element.format(), clips),
                            format_);
    };
    if (quantisation_.scaling == Scaling::none) {
      return through_elements(x);
    }
    const NodeId scale = quantisation_.is_dynamic() ? float_scale(x) : fixed_scale();
    return c_.multiply(through_elements(c_.divide(x, scale)), scale);
  }

  [[nodiscard]] NodeId integer_scale(NodeId range) const {
    const NodeId scale = c_.divide(range, number(ops::integer_range(quantisation_).second));
    return c_.select(c_.compare(scale, Comparison::equal, number(0)), number(1), scale);
  }

  /// The integers stay floats, since StableHLO has few of their widths.
  [[nodiscard]] NodeId to_integers(NodeId scaled, NodeId zero_point) const {
    const auto [low, high] = ops::integer_range(quantisation_);
    const NodeId whole = c_.add(c_.apply("ulpscope.round_even", {scaled}), zero_point);
    return c_.apply("min_elem", {c_.apply("max_elem", {whole, number(low)}), number(high)});
  }

  [[nodiscard]] NodeId by_integers(NodeId x) const {
    const auto through_integers = [&](NodeId scale, NodeId zero_point) {
      const NodeId integers = to_integers(c_.divide(x, scale), zero_point);
      return c_.multiply(c_.subtract(integers, zero_point), scale);
    };
    if (!quantisation_.is_dynamic()) {
      const NodeId scale = fixed_scale();
      return through_integers(scale,
                              number(static_cast<float>(quantisation_.zero_point.value_or(0))));
    }
    if (!quantisation_.has_zero_point()) {
      const NodeId scale = integer_scale(peak(x));
      return through_integers(scale, number(0));
    }
    const NodeId low = extreme(x, "minimum");
    const NodeId scale = integer_scale(c_.subtract(extreme(x, "maximum"), low));
    const NodeId zero = number(0);
    return through_integers(scale, to_integers(c_.divide(c_.subtract(zero, low), scale), zero));
  }

  const Composer& c_;
  Quantisation quantisation_;
  /// The one in which values are scaled.
  Format format_;
};

}  // namespace

NodeId quantisation(const Composer& composer) {
  const Quantisation settings = ops::quantisation_of(composer.node());
  require_expressible(settings);
  return QuantisationSteps{composer, settings}.add();
}

}  // namespace ulpscope::stablehlo
