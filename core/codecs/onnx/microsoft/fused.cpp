// Activations, alone or fused with a bias or a product. All steps are in float32.

#include <algorithm>
#include <array>

#include "codecs/onnx/microsoft/rules.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx::microsoft {
namespace {

/// A rule whose result is rounded to the type of its first input.
Rule narrowing(std::string_view op_type, Value (*formula)(const Site&), Schema schema) {
  return {op_type,
          [formula](const Site& site) { return convert(formula(site), site.input().element()); },
          std::move(schema)};
}

Value exact_gelu(const Site& site) {
  return make("gelu", {with_bias(site, site.input(), 1)}, {{"approximate", text("none")}});
}

Value fast_gelu(const Site& site) {
  return make("gelu", {with_bias(site, site.input(), 1)}, {{"approximate", text("tanh")}});
}

Value quick_gelu(const Site& site) {
  const Value x = widened(site.input());
  return x * make("ulpscope.logistic", {x * x.number(site.real("alpha", 1.702F))});
}

/// Under `transBatch`, an operand's first axis belongs to its matrices, as their rows.
Value transposed_operand(const Site& site, std::size_t place, std::string_view letter) {
  const Value x = widened(site.input_of_rank(place, 1));
  if (x.rank() == 1) {
    return x;
  }
  Indices order = indices_below(x.rank());
  if (site.flag(text("transBatch", letter))) {
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  }
  if (site.flag(text("trans", letter))) {
    std::swap(order[x.rank() - 2], order.back());
  }
  return permute(x, order);
}

Value fused_matmul(const Site& site) {
  const Value product =
      make("matmul", {transposed_operand(site, 0, "A"), transposed_operand(site, 1, "B")});
  const double alpha = site.real("alpha", 1);
  return alpha == 1 ? product : product * product.number(alpha);
}

/// The standard operator that the node names as its activation.
Value activated(const Site& site, const Value& x, FileAttributes parameters) {
  const std::string name = text_attribute(site, "activation");
  if (name.empty()) {
    return x;
  }
  if (!is_one_of(name, {"Elu", "HardSigmoid", "HardSwish", "LeakyRelu", "Relu", "Selu", "Sigmoid",
                        "Softplus", "Softsign", "Tanh", "ThresholdedRelu"})) {
    site.refuse(codes::unsupported, "is not supported with the activation ", in_quotes(name));
  }
  return standard(site, name, {x}, std::move(parameters));
}

Value standard_product(const Site& site, std::string_view op_type) {
  return standard(
      site, op_type,
      {widened(site.input(0)), widened(site.input(1)), site.optional_input(2).transform(widened)},
      site.node().attributes);
}

Value fused_gemm(const Site& site) {
  FileAttributes parameters;
  for (const char* const name : {"alpha", "beta", "gamma"}) {
    if (const std::string own = text("activation_", name); site.has(own)) {
      parameters[name] = real_attribute(site.real(own));
    }
  }
  return activated(site, standard_product(site, "Gemm"), std::move(parameters));
}

/// A fourth input is added before the activation.
Value fused_convolution(const Site& site) {
  Value sums = standard_product(site, "Conv");
  if (site.optional_input(3)) {
    sums = sums + widened(input_of_shape(site, 3, sums.shape()));
  }
  const auto given = site.has("activation_params") ? numbers_of(site.reals("activation_params"))
                                                   : std::vector<double>{};
  const std::string name = text_attribute(site, "activation");
  if (name == "Clip") {
    if (given.size() != 2) {
      site.refuse(codes::invalid_attribute, "needs two activation_params for Clip");
    }
    return clamp(sums, given[0], given[1]);
  }
  FileAttributes parameters;
  constexpr std::array names{"alpha", "beta"};
  for (std::size_t i = 0; i < std::min(given.size(), names.size()); ++i) {
    parameters[names[i]] = real_attribute(given[i]);
  }
  return activated(site, sums, std::move(parameters));
}

}  // namespace

Rules fused_rules() {
  return {
      narrowing("com.microsoft.BiasGelu", exact_gelu, {2}),
      narrowing("com.microsoft.FastGelu", fast_gelu, {2}),
      narrowing("com.microsoft.FusedConv", fused_convolution,
                convolution_schema(4, {{"activation"}, {"activation_params"}})),
      narrowing("com.microsoft.FusedGemm", fused_gemm,
                {3,
                 {{"activation"},
                  {"activation_alpha"},
                  {"activation_beta"},
                  {"activation_gamma"},
                  {"alpha"},
                  {"beta"},
                  {"transA"},
                  {"transB"}}}),
      narrowing("com.microsoft.FusedMatMul", fused_matmul,
                {2, {{"alpha"}, {"transA"}, {"transB"}, {"transBatchA"}, {"transBatchB"}}}),
      narrowing("com.microsoft.Gelu", exact_gelu, {1}),
      narrowing("com.microsoft.QuickGelu", quick_gelu, {1, {{"alpha"}}}),
  };
}

}  // namespace ulpscope::onnx::microsoft
