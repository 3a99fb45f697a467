#include "ops/quantising/quantised.hpp"

#include <algorithm>

#include "number/decimal.hpp"
#include "ops/formulas.hpp"
#include "ops/quantising/levels.hpp"

namespace ulpscope::ops {
namespace {

/// The format in which values are scaled.
Format scaling_format(const Format& given, const Quantisation& quantisation) {
  if (!quantisation.element.is_float() || quantisation.scaling == Scaling::nvfp4) {
    return formats::float32;
  }
  // Dividing by an MX scale must be exact, which takes more range than float32 has.
  const Format least = quantisation.is_mx() ? formats::float64 : formats::float32;
  return least.holds(given) ? least : given;
}

std::optional<Grouping> grouping_for(const Shape& shape, const Quantisation& quantisation,
                                     const Indices& axes) {
  Index length = quantisation.group_length();
  if (length == 0) {
    return std::nullopt;
  }
  if (quantisation.scaling == Scaling::group) {
    // A group can be of any length, and needs no padding beyond its line.
    length = std::min(length, axes.empty() ? 1 : shape[axes.back()]);
  }
  return Grouping{shape, axes.empty() ? shape.rank() : axes.back(), length};
}

Scales fixed_scales(const Format& format, const Quantisation& quantisation) {
  const Word scale = parse_decimal(format, quantisation.scale, Rounding::nearest_even)->word;
  return {Tensor::scalar(format, scale), quantisation.zero_point.transform([](Index zero) {
            return float32_scalar(static_cast<float>(zero));
          })};
}

/// `values` are those of an operand of this shape, split into any groups.
Scales dynamic_scales(const Tensor& values, const Shape& shape, const Quantisation& quantisation,
                      const Indices& axes, const std::optional<Spread>& whole) {
  const auto spread_of_all = [&](const Tensor& x) {
    return whole ? *whole : spread_along(x, indices_below(x.rank()), quantisation);
  };
  if (quantisation.scaling == Scaling::tensor ||
      (quantisation.scaling == Scaling::channel && whole)) {
    const Spread spread = spread_of_all(values);
    return scales_for(spread, spread, quantisation);
  }
  const Index length = quantisation.group_length();
  Spread spread =
      spread_along(values, length > 0 ? Indices{values.rank() - 1} : axes, quantisation);
  if (const Indices others = shape.other_axes(axes); quantisation.has_tiles && !others.empty()) {
    // The split has taken the grouped axis out from among the others.
    const bool has_moved = !axes.empty() && axes.back() < others.back();
    spread = shared_along(spread, others.back() - Index{has_moved}, length);
  }
  const bool reads_whole = quantisation.scaling == Scaling::nvfp4;
  return scales_for(spread, reads_whole ? spread_of_all(spread.high) : spread, quantisation);
}

Tensor rounded_elements(Arithmetic& arithmetic, const Tensor& scaled,
                        const std::optional<Scales>& scales, const Quantisation& quantisation) {
  const ElementType& element = quantisation.element;
  if (element.is_integer()) {
    return round_to_integers(arithmetic, scaled, scales->zero_points, quantisation);
  }
  if (!element.is_float()) {
    return round_to_nf4(arithmetic, scaled);
  }
  return quantisation.is_dynamic() || quantisation.saturates
             ? arithmetic.saturating_cast(scaled, element)
             : arithmetic.cast(scaled, element);
}

}  // namespace

Tensor in_scaling_format(Arithmetic& arithmetic, const Tensor& x,
                         const Quantisation& quantisation) {
  return in_type(arithmetic, x, scaling_format(x.element_type().format(), quantisation));
}

Quantised to_elements(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                      const Indices& axes, const std::optional<Spread>& whole) {
  const Format& given = x.element_type().format();
  const Format format = scaling_format(given, quantisation);
  const std::optional<Grouping> grouping = grouping_for(x.shape(), quantisation, axes);
  const Tensor widened =
      formats::float32.holds(given) ? in_type(arithmetic, x, formats::float32) : x;
  Tensor scaled = in_type(arithmetic, grouping ? grouping->split(widened) : widened, format);

  std::optional<Scales> scales;
  if (quantisation.scaling != Scaling::none) {
    scales = quantisation.is_dynamic()
                 ? dynamic_scales(scaled, x.shape(), quantisation, axes, whole)
                 : fixed_scales(format, quantisation);
    scaled = scales->factors ? arithmetic.multiply(scaled, *scales->factors)
                             : arithmetic.divide(scaled, scales->scales);
  }
  return {grouping, scaled, rounded_elements(arithmetic, scaled, scales, quantisation), scales};
}

Tensor from_elements(Arithmetic& arithmetic, const Quantised& quantised) {
  const auto& [grouping, scaled, elements, scales] = quantised;
  Tensor values = arithmetic.cast(elements, scaled.element_type());
  if (scales) {
    values = scales->zero_points ? arithmetic.subtract(values, *scales->zero_points) : values;
    values = arithmetic.multiply(values, scales->scales);
    values = scales->tensor_scale ? arithmetic.multiply(values, *scales->tensor_scale) : values;
  }
  return grouping ? grouping->join(values) : values;
}

}  // namespace ulpscope::ops
