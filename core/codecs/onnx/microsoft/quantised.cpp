// Operators on 8-bit activations. Products sum integers, and the others dequantise their inputs,
// compute in float32 and quantise the result.

#include "codecs/onnx/microsoft/rules.hpp"
#include "codecs/onnx/operators/quantised/codes.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

Results dynamic_matmul(const Site& site) {
  const Quantised x = quantise_dynamically(widened(site.input()));
  const Value product = multiply_quantised(site, x, quantised_input(site, 1)).real();
  return convert(with_bias(site, product, 4), site.input().element());
}

/// The optimiser makes it of a MatMulInteger and two Muls, so the scales broadcast as theirs did.
Results matmul_to_float(const Site& site) {
  const Quantised lhs = quantised_input(site, 0, 2, 4);
  const Quantised rhs = quantised_input(site, 1, 3, 5);
  const Value steps =
      standard(site, "MatMulInteger", {lhs.codes, rhs.codes, lhs.zero_point, rhs.zero_point});
  const Value left = widened(lhs.scale);
  const Sums sums{steps, left * widened(rhs.scale)};
  return convert(with_bias(site, sums.real(), 6), lhs.scale.element());
}

/// The bias is in the steps of the sums. With no scale for it, the result stays a float.
Results quantised_gemm(const Site& site) {
  const auto operand = [&](std::size_t place, std::string_view transposes) {
    Quantised x = quantised_input(site, place);
    const Value matrix = site.input_of_rank(place, 2, 2);
    x.codes = site.flag(transposes) ? permute(matrix, {1, 0}) : matrix;
    return x;
  };
  const Quantised lhs = operand(0, "transA");
  Sums sums = multiply_quantised(site, lhs, operand(3, "transB"));
  if (const auto bias = site.optional_input(6)) {
    sums.steps = sums.steps + broadcast(*bias, sums.steps.shape());
  }
  sums.scale = sums.scale * sums.scale.number(site.real("alpha", 1));
  return site.optional_input(7) ? requantised(site, sums, 7) : sums.real();
}

/// Under `channels_last`, from [batch, spatial..., channel] to the standard layout.
Value channels_first(const Site& site, const Value& x) {
  if (!site.flag("channels_last") || x.rank() < 3) {
    return x;
  }
  return permute(x, (Shape{0, x.rank() - 1} + Shape{axes_from(1, x.rank() - 1)}).extents());
}

Value channels_as_given(const Site& site, const Value& x) {
  if (!site.flag("channels_last") || x.rank() < 3) {
    return x;
  }
  return permute(x, (Shape{0} + Shape{axes_from(2, x.rank())} + Shape{1}).extents());
}

Results quantised_convolution(const Site& site) {
  const Sums sums = convolve_quantised(site, channels_first(site, site.input()));
  return requantised(site,
                     {channels_as_given(site, sums.steps), channels_as_given(site, sums.scale)}, 6);
}

Value real_input(const Site& site, std::size_t place) {
  Quantised x = quantised_input(site, place);
  x.scale = site.scalar_input(place + 1);
  return dequantised(x);
}

/// To the scale and the zero point that are the inputs from `place` on, in the type of `like`.
Value quantised_result(const Site& site, const Value& real, std::size_t place, const Value& like) {
  const auto zero_point =
      site.optional_input(place + 1).transform([&](auto) { return site.scalar_input(place + 1); });
  return codes_of(real / site.scalar_input(place), zero_point, like.element());
}

Rule binary(std::string_view op_type, std::string_view kind) {
  const auto lower = [kind](const Site& site) {
    const Value real = elementwise(kind, {real_input(site, 0), real_input(site, 3)});
    return quantised_result(site, real, 6, site.input());
  };
  return {op_type, lower, {8}};
}

/// The node has the attributes of the standard operator.
Rule unary(std::string_view op_type, std::string_view plain, std::vector<KnownAttribute> known) {
  const auto lower = [plain](const Site& site) {
    const Value x = channels_first(site, real_input(site, 0));
    const Value real = standard(site, plain, {x}, site.node().attributes);
    return quantised_result(site, channels_as_given(site, real), 3, site.input());
  };
  return {op_type, lower, {5, std::move(known)}};
}

/// Before opset 13, all the axes from `axis` on are normalised together.
Results quantised_softmax(const Site& site) {
  const Value x = real_input(site, 0);
  const Shape shape = x.shape();
  const Index axis = site.axis(site.integer("axis", -1), x.rank());
  const Shape lines = shape.before(axis) + Shape{shape.from(axis).element_count()};
  const Value shares =
      make("softmax", {site.integer("opset") < 13 ? reshape(x, lines) : x}, {{"axis", axis}});
  return quantised_result(site, reshape(shares, shape), 3, site.input());
}

Results quantised_concatenation(const Site& site) {
  Values pieces{real_input(site, 2)};
  const std::size_t count = site.inputs().size();
  for (std::size_t place = 5; place < count; place += 3) {
    pieces.push_back(real_input(site, place));
  }
  const Value real = concatenate(pieces, site.axis(site.integer("axis"), pieces[0].rank()));
  return quantised_result(site, real, 0, site.input(2));
}

Results quantised_selection(const Site& site) {
  const Value if_true = real_input(site, 1);
  const Value real = select(site.input(0), if_true, real_input(site, 4));
  return quantised_result(site, real, 7, site.input(1));
}

}  // namespace

Rules quantised_rules() {
  return {
      {"com.microsoft.DynamicQuantizeMatMul", dynamic_matmul, {5}},
      {"com.microsoft.MatMulIntegerToFloat", matmul_to_float, {7}},
      {"com.microsoft.QGemm", quantised_gemm, {9, {{"alpha"}, {"transA"}, {"transB"}}}},
      binary("com.microsoft.QLinearAdd", "add"),
      unary("com.microsoft.QLinearAveragePool", "AveragePool",
            {{"auto_pad"},
             {"ceil_mode"},
             {"channels_last"},
             {"count_include_pad"},
             {"kernel_shape"},
             {"pads"},
             {"strides"}}),
      {"com.microsoft.QLinearConcat", quantised_concatenation, {any_count, {{"axis"}}}},
      {"com.microsoft.QLinearConv", quantised_convolution,
       convolution_schema(9, {{"channels_last"}})},
      unary("com.microsoft.QLinearGlobalAveragePool", "GlobalAveragePool", {{"channels_last"}}),
      unary("com.microsoft.QLinearLeakyRelu", "LeakyRelu", {{"alpha"}}),
      binary("com.microsoft.QLinearMul", "mul_elem"),
      unary("com.microsoft.QLinearSigmoid", "Sigmoid", {}),
      {"com.microsoft.QLinearSoftmax", quantised_softmax, {5, {{"axis"}, {"opset"}}}},
      {"com.microsoft.QLinearWhere", quantised_selection, {9}},
  };
}

}  // namespace ulpscope::onnx::microsoft
