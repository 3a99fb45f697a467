#include "precision/products.hpp"

#include <algorithm>
#include <array>

#include "ops/table.hpp"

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

NodeId source_of_words(const Program& program, NodeId id) {
  const auto passes_on = [](const Node& node) {
    return node.parents.size() == 1 && (find_operator(node.kind)->only_moves ||
                                        node.kind == "cast" || node.kind == "ulpscope.convert");
  };
  while (passes_on(program.nodes[id])) {
    id = program.nodes[id].parents[0];
  }
  return id;
}

}  // namespace ulpscope
