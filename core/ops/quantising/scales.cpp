#include "ops/quantising/scales.hpp"

#include <algorithm>
#include <cmath>

#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "number/dyadic.hpp"
#include "ops/formulas.hpp"
#include "ops/quantising/grouping.hpp"
#include "ops/quantising/levels.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

constexpr int mx_largest_exponent = 127;
constexpr Format nvfp4_scale_format = Format::standard(4, 3, Encoding::finite_max_nan);

Tensor folded(Tensor x, const Indices& axes, Operation operation) {
  for (const Index axis : axes) {
    x = fold_axis_by_halves(x, axis, [&](const Tensor& lhs, const Tensor& rhs) {
      return Arithmetic{}.apply(operation, {lhs, rhs});
    });
  }
  return x;
}

Tensor largest_of(const Format& format, const Tensor& like) {
  return Arithmetic{}.cast(Tensor::scalar(format, format.largest()), like.element_type());
}

Tensor capped(const Tensor& factors) {
  return Arithmetic{}.apply(Operation::minimum, {factors, largest_of(formats::float32, factors)});
}

/// Where a scale came out as zero, infinite or NaN, it is 1.
Tensor usable(const Tensor& scales) {
  const Format& format = scales.element_type().format();
  return Arithmetic{}.map({scales}, format, [&](auto words) {
    return Rounded{format.is_finite(words[0]) && !format.is_zero(words[0]) ? words[0]
                                                                           : format.one()};
  });
}

/// Integers cannot hold a NaN or an infinity, so their scale does, and all that share it are NaN.
Tensor without_zeros(const Tensor& scales) {
  const Tensor is_zero = Arithmetic{}.compare(scales, Comparison::equal, constant(scales, 0));
  return select(is_zero, constant(scales, 1), scales);
}

Scales integer_scales(const Spread& spread, const Quantisation& quantisation) {
  Arithmetic nearest;
  const Tensor top = float32_scalar(integer_range(quantisation).second);
  if (!spread.low) {
    return {without_zeros(nearest.divide(spread.high, top))};
  }
  const Tensor scales =
      without_zeros(nearest.divide(nearest.subtract(spread.high, *spread.low), top));
  const Tensor steps = nearest.divide(nearest.negate(*spread.low), scales);
  return {scales, round_to_integers(nearest, steps, std::nullopt, quantisation)};
}

/// bitsandbytes and ONNX Runtime multiply by the reciprocal.
Scales nf4_scales(const Tensor& peaks) {
  const Tensor scales = without_zeros(peaks);
  return {.scales = scales, .factors = capped(Arithmetic{}.divide(constant(scales, 1), scales))};
}

Word mx_scale(const Format& format, const Word& peak, const Quantisation& quantisation) {
  if (!format.is_finite(peak)) {
    return format.default_nan();
  }
  if (format.is_zero(peak)) {
    return format.one();
  }
  // The specification reads an integer as a number below 2. Here the scale takes that factor.
  const ElementType& element = quantisation.element;
  const int point = element.is_float() ? 0 : element.width() - 2;
  const int top = element.is_float() ? element.format().max_exponent() : 0;
  int exponent = format.leading_exponent(peak) - top;
  auto limit = element.is_float() ? decode<BigInteger>(element.format(), element.format().largest())
                                  : Dyadic<BigInteger>{false, (2U << point) - 1, -point};
  limit.exponent += exponent;
  if (quantisation.scaling == Scaling::mx_up &&
      peak > round(format, limit, Rounding::toward_zero).word) {
    ++exponent;
  }
  if (exponent > mx_largest_exponent) {
    return format.default_nan();
  }
  const Dyadic<BigInteger> power{false, 1, std::max(exponent, -mx_largest_exponent) - point};
  return round(format, power, Rounding::nearest_even).word;
}

Scales mx_scales(const Tensor& peaks, const Quantisation& quantisation) {
  const Format& format = peaks.element_type().format();
  return {Arithmetic{}.map({peaks}, format, [&](auto words) {
    return Rounded{mx_scale(format, words[0], quantisation)};
  })};
}

/// The float32 operations are those of Transformer Engine's reference quantiser.
Scales nvfp4_scales(const Tensor& peaks, const Tensor& tensor_peak, const Format& element) {
  if (!formats::float32.is_finite(tensor_peak.at(0))) {
    fail(error(codes::domain_error, "nvfp4 has no scale for a tensor with a NaN or an infinity"));
  }
  Arithmetic nearest;
  const Tensor one = constant(peaks, 1);
  const Tensor element_limit = largest_of(element, peaks);
  const Tensor limit = nearest.multiply(largest_of(nvfp4_scale_format, peaks), element_limit);
  const Tensor gain = usable(capped(nearest.divide(limit, tensor_peak)));
  const Tensor tensor_scale = nearest.divide(one, gain);
  const Tensor wanted = nearest.multiply(nearest.divide(peaks, element_limit), gain);
  const Tensor scales =
      nearest.cast(nearest.saturating_cast(wanted, nvfp4_scale_format), formats::float32);
  return {.scales = scales,
          .tensor_scale = tensor_scale,
          .factors = capped(nearest.divide(one, nearest.multiply(scales, tensor_scale)))};
}

}  // namespace

Spread spread_along(const Tensor& x, const Indices& axes, const Quantisation& quantisation) {
  using enum Operation;
  Arithmetic exact;
  if (!quantisation.has_zero_point()) {
    return {folded(exact.apply(absolute, {x}), axes, maximum)};
  }
  return {exact.apply(maximum, {folded(x, axes, maximum), constant(x, 0)}),
          exact.apply(minimum, {folded(x, axes, minimum), constant(x, 0)})};
}

Spread shared_along(const Spread& spread, Index axis, Index length) {
  const Shape& shape = spread.high.shape();
  const Grouping grouping{shape, axis, std::min(length, shape[axis])};
  const auto shared = [&](const Tensor& ends, Operation operation) {
    const Tensor groups = grouping.split(ends);
    return grouping.join(broadcast(folded(groups, {shape.rank()}, operation), groups.shape()));
  };
  return {shared(spread.high, Operation::maximum),
          spread.low.transform([&](const Tensor& low) { return shared(low, Operation::minimum); })};
}

Scales scales_for(const Spread& spread, const Spread& whole, const Quantisation& quantisation) {
  const ElementType& element = quantisation.element;
  if (quantisation.is_mx()) {
    return mx_scales(spread.high, quantisation);
  }
  if (quantisation.scaling == Scaling::nvfp4) {
    return nvfp4_scales(spread.high, whole.high, element.format());
  }
  if (element.is_float()) {
    return {usable(Arithmetic{}.divide(spread.high, largest_of(element.format(), spread.high)))};
  }
  return element.is_integer() ? integer_scales(spread, quantisation) : nf4_scales(spread.high);
}

Quantisation calibrated(const Quantisation& quantisation, double least, double greatest) {
  const std::array ends{float32_scalar(static_cast<float>(least)).at(0),
                        float32_scalar(static_cast<float>(greatest)).at(0)};
  const Spread spread =
      spread_along(Tensor::from_words(formats::float32, {2}, ends), {0}, quantisation);
  const Scales found = scales_for(spread, spread, quantisation);
  return {.element = quantisation.element,
          .scaling = Scaling::fixed,
          .scale = shortest_decimal(formats::float32, found.scales.at(0)),
          .zero_point = found.zero_points.transform([](const Tensor& zero) -> Index {
            return std::lround(scalar::to_double(formats::float32, zero.at(0)));
          }),
          .saturates = quantisation.element.is_float()};
}

}  // namespace ulpscope::ops
