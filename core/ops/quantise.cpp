#include "ops/quantise.hpp"

#include <algorithm>
#include <utility>

#include "number/cast.hpp"
#include "number/decimal.hpp"
#include "number/dyadic.hpp"
#include "ops/families.hpp"
#include "ops/formulas.hpp"
#include "ops/rules.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

constexpr Index mx_block_size = 32;
constexpr Index nvfp4_block_size = 16;
constexpr int mx_largest_exponent = 127;
constexpr Format nvfp4_scale_format = Format::standard(4, 3, Encoding::finite_max_nan);

/// One use of `quantise`. Scales are worked out to nearest and raise no flag, and all that touches
/// the values goes through `arithmetic`.
struct Job {
  Arithmetic& arithmetic;
  const Quantisation& quantisation;
  const ElementObserver& observer;

  /// Rounded to the element format, and back in their own.
  [[nodiscard]] Tensor through_elements(const Tensor& scaled) const {
    const Tensor elements = quantisation.is_dynamic()
                                ? arithmetic.saturating_cast(scaled, quantisation.element)
                                : arithmetic.cast(scaled, quantisation.element);
    if (observer) {
      observer(scaled, elements);
    }
    return arithmetic.cast(elements, scaled.element_type());
  }

  [[nodiscard]] Tensor with_scale(const Tensor& x, const Tensor& scale) const {
    return arithmetic.multiply(through_elements(arithmetic.divide(x, scale)), scale);
  }
};

Tensor largest_of(const Format& format, const Tensor& like) {
  return Arithmetic{}.cast(Tensor::scalar(format, format.largest()), like.element_type());
}

/// The largest magnitude along these axes, which stay with extent 1.
Tensor peak(const Tensor& x, const Indices& axes) {
  Arithmetic exact;
  Tensor sizes = exact.apply(Operation::absolute, {x});
  for (const Index axis : axes) {
    sizes = maximum_along(exact, sizes, axis);
  }
  return sizes;
}

/// Where a scale came out as zero, infinite or NaN, it is 1.
Tensor usable(const Tensor& scales) {
  const Format& format = scales.element_type().format();
  return Arithmetic{}.map({scales}, format, [&](auto words) {
    return Rounded{format.is_finite(words[0]) && !format.is_zero(words[0]) ? words[0]
                                                                           : format.one()};
  });
}

Word mx_scale(const Format& format, const Word& peak, const Quantisation& quantisation) {
  if (!format.is_finite(peak)) {
    return format.default_nan();
  }
  if (format.is_zero(peak)) {
    return format.one();
  }
  const Format& element = quantisation.element;
  int exponent = format.leading_exponent(peak) - element.max_exponent();
  auto limit = decode<BigInteger>(element, element.largest());
  limit.exponent += exponent;
  if (quantisation.scaling == Scaling::mx_up &&
      peak > round(format, limit, Rounding::toward_zero).word) {
    ++exponent;
  }
  if (exponent > mx_largest_exponent) {
    return format.default_nan();
  }
  const Dyadic<BigInteger> power{false, 1, std::max(exponent, -mx_largest_exponent)};
  return round(format, power, Rounding::nearest_even).word;
}

Tensor in_mx_blocks(const Job& job, const Tensor& blocks) {
  // Dividing by the scale must be exact, which takes more range than float32 has.
  const Format& given = blocks.element_type().format();
  const Format format = formats::float64.holds(given) ? formats::float64 : given;
  const Tensor x = in_type(job.arithmetic, blocks, format);
  const Tensor scales = Arithmetic{}.map({peak(x, {x.rank() - 1})}, format, [&](auto words) {
    return Rounded{mx_scale(format, words[0], job.quantisation)};
  });
  return job.with_scale(x, scales);
}

/// The order of the float32 operations is that of Transformer Engine's reference quantiser.
Tensor in_nvfp4_blocks(const Job& job, const Tensor& blocks) {
  Arithmetic nearest;
  const Tensor x = in_type(job.arithmetic, blocks, formats::float32);
  const Tensor block_peaks = peak(x, {x.rank() - 1});
  const Tensor tensor_peak = peak(block_peaks, indices_below(x.rank()));
  if (!formats::float32.is_finite(tensor_peak.at(0))) {
    fail(error(codes::domain_error, "nvfp4 has no scale for a tensor with a NaN or an infinity"));
  }
  const Tensor one = constant(x, 1);
  const auto capped = [&](const Tensor& factor) {
    return nearest.apply(Operation::minimum, {factor, largest_of(formats::float32, x)});
  };
  const Tensor element_limit = largest_of(job.quantisation.element, x);
  const Tensor limit = nearest.multiply(largest_of(nvfp4_scale_format, x), element_limit);
  const Tensor gain = usable(capped(nearest.divide(limit, tensor_peak)));
  const Tensor tensor_scale = nearest.divide(one, gain);
  const Tensor block_scales = nearest.cast(
      nearest.saturating_cast(nearest.multiply(nearest.divide(block_peaks, element_limit), gain),
                              nvfp4_scale_format),
      formats::float32);
  const Tensor factors = capped(nearest.divide(one, nearest.multiply(block_scales, tensor_scale)));

  const Tensor elements = job.through_elements(job.arithmetic.multiply(x, factors));
  return job.arithmetic.multiply(job.arithmetic.multiply(elements, block_scales), tensor_scale);
}

/// Cuts an axis into blocks, which `apply` sees along a last axis. A short one is padded with
/// zeros.
Tensor by_blocks(const Tensor& x, const Indices& axes, Index size, const Formula& apply) {
  const Index axis = axes.empty() ? x.rank() : axes.back();
  const Tensor lines = axes.empty() ? with_trailing_axes(x) : move_axis(x, axis, x.rank() - 1);
  const Index last = lines.rank() - 1;
  const Index length = lines.shape().back();
  const Index count = (length + size - 1) / size;
  const Tensor padded = pad(lines, std::array{Padding{.high = (count * size) - length}}, Word{});
  const Tensor blocks = apply(reshape(padded, lines.shape().with(last, count) + Shape{size}));
  const Tensor cut = slice(reshape(blocks, padded.shape()), last, 0, length);
  return reshape(move_axis(cut, last, axis), x.shape());
}

Tensor quantise_in_any_format(const Job& job, const Tensor& operand, const Indices& axes) {
  const Quantisation& quantisation = job.quantisation;
  const Format& given = operand.element_type().format();
  const Format format = formats::float32.holds(given) ? formats::float32 : given;
  const Tensor x = in_type(job.arithmetic, operand, format);
  switch (quantisation.scaling) {
    case Scaling::none:
      return job.through_elements(x);
    case Scaling::fixed: {
      const Word scale = parse_decimal(format, quantisation.scale, Rounding::nearest_even)->word;
      return job.with_scale(x, Tensor::scalar(format, scale));
    }
    case Scaling::tensor:
    case Scaling::channel: {
      const Tensor peaks =
          peak(x, quantisation.scaling == Scaling::tensor ? indices_below(x.rank()) : axes);
      const Tensor scales = Arithmetic{}.divide(peaks, largest_of(quantisation.element, x));
      return job.with_scale(x, usable(scales));
    }
    case Scaling::mx_down:
    case Scaling::mx_up:
      return by_blocks(x, axes, mx_block_size,
                       [&](const Tensor& blocks) { return in_mx_blocks(job, blocks); });
    case Scaling::nvfp4:
      return by_blocks(x, axes, nvfp4_block_size,
                       [&](const Tensor& blocks) { return in_nvfp4_blocks(job, blocks); });
  }
  std::unreachable();
}

template <class Enum, std::size_t Size>
Enum chosen(const Node& node, std::string_view attribute,
            const std::array<std::string_view, Size>& names) {
  return static_cast<Enum>(std::ranges::find(names, node.choice(attribute)) - names.begin());
}

Shape quantise_shape(const Check& check) {
  const Node& node = check.node;
  checked_axes(check, "axes", check.shape());
  if (const auto fault =
          format_fault(node.integer("exponent_bits"), node.integer("fraction_bits"),
                       node.integer("bias"), chosen<Encoding>(node, "encoding", encoding_names))) {
    fail(error(codes::invalid_type, *fault).in_field("exponent_bits"));
  }
  const Quantisation quantisation = quantisation_of(node);
  if (quantisation.element.width() > RoundingRule::max_width) {
    fail(error(codes::limit_exceeded, "elements have at most ", RoundingRule::max_width, " bits"));
  }
  if (quantisation.scaling == Scaling::fixed && !is_valid_scale(quantisation.scale)) {
    fail(error(codes::invalid_attribute, "a fixed scale is a positive decimal").in_field("scale"));
  }
  if (quantisation.scaling != Scaling::none && is_set(node, "saturate")) {
    fail(error(codes::invalid_attribute, "saturate goes with no scaling").in_field("saturate"));
  }
  return check.shape();
}

Tensor quantise_kernel(const Call& call) {
  if (is_set(call.node, "saturate")) {
    const Format element = quantisation_of(call.node).element;
    return in_type(call.arithmetic, call.arithmetic.saturating_cast(call.operand(), element),
                   call.element());
  }
  return quantise(call.arithmetic, call.operand(), quantisation_of(call.node),
                  call.node.list("axes"));
}

/// A formula's cast is of no product, so it has no summed axes, and the reference keeps it.
std::optional<int> quantised_precision(const Node& node) {
  return node.list("axes").empty() ? std::nullopt
                                   : std::optional{quantisation_of(node).element.precision()};
}

}  // namespace

Tensor quantise(Arithmetic& arithmetic, const Tensor& x, const Quantisation& quantisation,
                const Indices& axes, const ElementObserver& observer) {
  if (x.element_count() == 0) {
    return x;
  }
  const Tensor result = quantise_in_any_format({arithmetic, quantisation, observer}, x, axes);
  return in_type(arithmetic, result, x.element_type());
}

Attributes quantise_attributes(const Quantisation& quantisation, const Indices& axes) {
  const Format& element = quantisation.element;
  Attributes attributes{{"exponent_bits", Index{element.exponent_bits}},
                        {"fraction_bits", Index{element.fraction_bits}},
                        {"bias", Index{element.bias}},
                        {"encoding", text(encoding_names[std::to_underlying(element.encoding)])},
                        {"scaling", text(scaling_names[std::to_underlying(quantisation.scaling)])},
                        {"axes", axes}};
  if (quantisation.scaling == Scaling::fixed) {
    attributes.set("scale", quantisation.scale);
  }
  return attributes;
}

Quantisation quantisation_of(const Node& node) {
  const auto field = [&](std::string_view name) { return static_cast<int>(node.integer(name)); };
  return {{field("exponent_bits"), field("fraction_bits"), field("bias"),
           chosen<Encoding>(node, "encoding", encoding_names)},
          chosen<Scaling>(node, "scaling", scaling_names),
          node.attributes.has("scale") ? node.choice("scale") : ""};
}

bool is_valid_scale(std::string_view text) {
  const auto scale = parse_decimal(formats::float32, text, Rounding::nearest_even);
  return scale && formats::float32.is_finite(scale->word) &&
         scalar::to_double(formats::float32, scale->word) > 0;
}

Operators quantisations() {
  using enum AttributeType;
  return {
      {.kind = quantise_kind,
       .tag = "quant",
       .description = "Scales, rounds to a small format and scales back. It keeps the type",
       .parents = {1},
       .attributes = {{"exponent_bits", natural},
                      {"fraction_bits", natural},
                      {"bias", natural},
                      {"encoding", choice, false, {encoding_names.begin(), encoding_names.end()}},
                      {"scaling", choice, false, {scaling_names.begin(), scaling_names.end()}},
                      {"scale", text, true},
                      {"saturate", boolean, true},
                      {"axes", naturals}},
       .shape_rule = quantise_shape,
       .kernel = quantise_kernel,
       .rounds_to = quantised_precision},
  };
}

}  // namespace ulpscope::ops
