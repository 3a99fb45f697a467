// Products and convolutions of codes. The zero points go first, and the sums are exact in int32.

#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx {
namespace {

/// A vector of the left operand's parameters runs down its rows.
Value by_rows(const Value& parameter, const Value& lhs) {
  return parameter.rank() == 1 && lhs.rank() > 1 ? along(parameter, 0, 2) : parameter;
}

Value product_of_steps(const Site& site, const Value& lhs, const std::optional<Value>& lhs_zero,
                       const Value& rhs, const std::optional<Value>& rhs_zero) {
  const Value left =
      steps_of(lhs, lhs_zero.transform([&](const Value& zero) { return by_rows(zero, lhs); }));
  const Value right = steps_of(rhs, rhs_zero);
  // Either side may have float8 codes.
  const ElementType type = left.element().is_float() ? left.element() : right.element();
  return standard(site, "MatMul", {convert(left, type), convert(right, type)});
}

/// The input has one zero point, and the weights one or one for each filter. Padding is 0 steps.
Value convolution_of_steps(const Site& site, const Value& x, const std::optional<Value>& x_zero,
                           const Value& weights, const std::optional<Value>& weights_zero,
                           const std::optional<Value>& bias) {
  const auto by_filters = [&](const Value& zero) { return along(zero, 0, weights.rank()); };
  return standard(
      site, "Conv",
      {steps_of(x, x_zero), steps_of(weights, weights_zero.transform(by_filters)), bias},
      site.node().attributes);
}

Value integer_input(const Site& site, std::size_t place, Index least_rank) {
  const Value x = site.input_of_rank(place, least_rank);
  if (!x.element().is_integer()) {
    site.refuse(codes::type_mismatch, "needs integers, but got ", x.element());
  }
  return x;
}

Results matmul_integer(const Site& site) {
  return product_of_steps(site, integer_input(site, 0, 1), site.optional_input(2),
                          integer_input(site, 1, 1), site.optional_input(3));
}

Results convolution_integer(const Site& site) {
  const auto zero = site.optional_input(2).transform([&](auto) { return site.scalar_input(2); });
  return convolution_of_steps(site, integer_input(site, 0, 3), zero, integer_input(site, 1, 3),
                              site.optional_input(3), std::nullopt);
}

Results quantised_matmul(const Site& site) {
  const Quantised lhs = quantised_input(site, 0);
  return requantised(site, multiply_quantised(site, lhs, quantised_input(site, 3)), 6);
}

Results quantised_convolution(const Site& site) {
  return requantised(site, convolve_quantised(site, site.input()), 6);
}

}  // namespace

Sums multiply_quantised(const Site& site, const Quantised& lhs, const Quantised& rhs) {
  const Value steps = product_of_steps(site, lhs.codes, lhs.zero_point, rhs.codes, rhs.zero_point);
  const Value left = widened(by_rows(lhs.scale, lhs.codes));
  return {steps, left * widened(rhs.scale)};
}

Sums convolve_quantised(const Site& site, const Value& codes) {
  const Value weights = integer_input(site, 3, 3);
  const Value steps = convolution_of_steps(site, codes, site.scalar_input(2), weights,
                                           site.input(5), site.optional_input(8));
  const Value scale = site.scalar_input(1);
  return {steps, scale * along(site.input(4), 1, steps.rank())};
}

/// Runtimes make one factor of all the scales, so a sum is rounded only once on its way.
Value requantised(const Site& site, const Sums& sums, std::size_t place) {
  const Value factor = sums.scale / widened(site.scalar_input(place));
  const Value zero_point = site.scalar_input(place + 1);
  const Value steps = convert(sums.steps, formats::float32);
  return codes_of(steps * broadcast(factor, steps.shape()), zero_point, zero_point.element());
}

Rules integer_product_rules() {
  return {
      {"ConvInteger", convolution_integer, convolution_schema(4)},
      {"MatMulInteger", matmul_integer, {4}},
      {"QLinearConv", quantised_convolution, convolution_schema(9)},
      {"QLinearMatMul", quantised_matmul, {8}},
  };
}

}  // namespace ulpscope::onnx
