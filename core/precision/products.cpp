#include "precision/products.hpp"

#include <algorithm>
#include <array>

#include "ops/dot_algorithm.hpp"

namespace ulpscope {

bool is_product(const Node& node) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"matmul", "linear", "conv", "ulpscope.dot", "ulpscope.convolution"});
  return std::ranges::contains(kinds, node.kind);
}

bool has_sums(const Node& node) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"sum", "reduce_sum", "reduce_mean", "mse_loss", "avg_pool", "softmax", "hard_masked_softmax",
       "layernorm", "ulpscope.reduce", "ulpscope.reduce_window"});
  const bool combines_otherwise =
      node.attributes.has("combiner") && node.choice("combiner") != "add";
  return is_product(node) || (std::ranges::contains(kinds, node.kind) && !combines_otherwise);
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

Indices summed_axes(const Node& product, std::size_t operand, Index rank) {
  if (product.kind == "ulpscope.dot") {
    return product.list(operand == 0 ? "lhs_contracting_dimensions" : "rhs_contracting_dimensions");
  }
  if (product.kind == "conv" || product.kind == "ulpscope.convolution") {
    const bool is_stored = product.kind == "conv";
    if (operand == 0) {
      return {is_stored ? product.integer("channel_axis") : product.list("input_dimensions")[1]};
    }
    // [filter, channel, tap...] becomes [tap..., channel].
    Indices axes = is_stored ? indices_below(rank) : product.list("kernel_dimensions");
    axes.erase(axes.begin());
    std::ranges::rotate(axes, axes.begin() + 1);
    return axes;
  }
  const bool is_right_matrix = product.kind == "matmul" && operand == 1 && rank > 1;
  return {is_right_matrix ? rank - 2 : rank - 1};
}

}  // namespace ulpscope
