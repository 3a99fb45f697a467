#include "precision/weight_roles.hpp"

#include <algorithm>

#include "codecs/splat.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// Whether each element is one of the first operand, and any other operands are only indices.
bool picks_from_first(const Program& program, const Node& node) {
  const auto is_float = [&](NodeId id) { return program.nodes[id].type.element.is_float(); };
  return !node.parents.empty() && (is_conversion(node) || operator_of(node).only_moves) &&
         std::ranges::none_of(std::span{node.parents}.subspan(1), is_float);
}

}  // namespace

bool reads_table(const Program& program, const Node& node) {
  if (node.kind != "ulpscope.gather" || !node.type.element.is_float()) {
    return false;
  }
  const Node& table = program.nodes[node.parents[0]];
  const Shape& shape = table.type.shape;
  return table.kind == "const" && shape.rank() == 2 && shape[1] > 1 &&
         node.list("start_index_map") == Indices{0} &&
         node.list("slice_sizes") == Indices{1, shape[1]};
}

WeightRoles::WeightRoles(const Program& program)
    : program_{program}, is_constant_{find_constants(program)} {
  const auto follows_product = [this](NodeId id) -> bool { return follows_product_[id]; };
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    follows_product_.push_back(is_product(node) ||
                               std::ranges::any_of(node.parents, follows_product));
    sources_.push_back(picks_from_first(program, node) ? sources_[node.parents[0]] : id);
  }
}

bool WeightRoles::is_weight(const Node& product, std::size_t operand) const {
  // In the iterations of a recurrent node, the first operand is a state, even a stored one.
  if (product.frame != nullptr && product.frame->holder == product.origin) {
    return operand == 1;
  }
  if (product.parents.size() == 2 && program_.inputs.empty()) {
    return is_weight_among_constants(product, operand);
  }
  const NodeId parent = product.parents[operand];
  // An operator's own coefficients, such as those of a Fourier transform, are no weights.
  if (program_.nodes[sources_[parent]].kind == "ulpscope.fixed_map") {
    return false;
  }
  if (is_constant_[parent] || operand == 0) {
    return is_constant_[parent] && !program_.inputs.empty();
  }
  const NodeId first = product.parents[0];
  const bool is_stored = program_.nodes[sources_[parent]].parents.empty();
  return is_stored && (!is_constant_[first] || is_filled(first));
}

bool WeightRoles::has_weight(const Node& product) const {
  if (product.parents.size() == 1) {
    return true;
  }
  Index free_axes = 0;
  Index terms = 1;
  for (const std::size_t operand : {0U, 1U}) {
    const Shape& shape = program_.nodes[product.parents[operand]].type.shape;
    const Indices summed = operator_of(product).summed_axes(product, operand, shape.rank());
    free_axes += shape.rank() - std::ssize(summed);
    terms = shape.at(summed).element_count();
  }
  // An argument that goes with the batch or the heads of the other operand is keys or values.
  const bool is_batched = free_axes > product.type.shape.rank();
  // A batched outer product is how exporters write the phases of rotary positions.
  if (is_batched && terms == 1) {
    return false;
  }
  return std::ranges::any_of(std::array{0U, 1U}, [&](std::size_t operand) {
    const NodeId parent = product.parents[operand];
    if (program_.inputs.empty()) {
      return !is_batched && is_weight(product, operand);
    }
    return is_constant_[parent] ||
           (!is_batched && program_.nodes[sources_[parent]].parents.empty());
  });
}

/// In a formula all is constant, and activations are known by the products that they come of.
bool WeightRoles::is_weight_among_constants(const Node& product, std::size_t operand) const {
  const NodeId own = product.parents[operand];
  const NodeId other = product.parents[1 - operand];
  if (follows_product_[own] || follows_product_[other]) {
    return !follows_product_[own];
  }
  const auto rank_of = [&](std::size_t place) {
    return program_.nodes[product.parents[place]].type.shape.rank();
  };
  const bool is_matrix_times_vector = rank_of(0) > 1 && rank_of(1) == 1;
  return operand == (is_matrix_times_vector ? 0 : 1);
}

bool WeightRoles::is_filled(NodeId id) const {
  const Weights& weights = program_.weights_of(sources_[id]);
  const auto found = weights.find("value");
  return found != weights.end() && is_splat(found->second.value);
}

}  // namespace ulpscope
