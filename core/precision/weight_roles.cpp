#include "precision/weight_roles.hpp"

#include <algorithm>

#include "codecs/splat.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "precision/leading_weights.hpp"

namespace ulpscope {
namespace {

/// Whether each element is one of the first operand, and any other operands are only indices.
bool picks_from_first(const Program& program, const Node& node) {
  const auto is_float = [&](NodeId id) { return program.nodes[id].type.element.is_float(); };
  return !node.parents.empty() && (is_conversion(node) || operator_of(node).only_moves) &&
         std::ranges::none_of(std::span{node.parents}.subspan(1), is_float);
}

bool is_recurrent(const Node& product) {
  return product.frame != nullptr && product.frame->holder == product.origin;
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
  is_leading_ = find_leading_weights(program, sources_, is_constant_);
}

bool WeightRoles::is_weight(const Node& product, std::size_t operand) const {
  return has_leading_weight(product) ? operand == 0 : is_weight_by_place(product, operand);
}

bool WeightRoles::is_weight(const Node& product, std::size_t operand,
                            const Precision& precision) const {
  return passes_over(product, precision) ? is_weight_by_place(product, operand)
                                         : is_weight(product, operand);
}

bool WeightRoles::passes_over(const Node& product, const Precision& precision) const {
  const bool may_be_stored =
      precision.weights && precision.weights->element.is_float() && !precision.needs_weights;
  return may_be_stored && has_leading_weight(product);
}

bool WeightRoles::has_leading_weight(const Node& product) const {
  return product.parents.size() == 2 && is_leading_[sources_[product.parents[0]]] &&
         !is_constant_[product.parents[1]] && !is_recurrent(product);
}

bool WeightRoles::is_weight_by_place(const Node& product, std::size_t operand) const {
  // In the iterations of a recurrent node, the first operand is a state, even a stored one.
  if (is_recurrent(product)) {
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
  const Shape& shape = program_.nodes[product.parents[1]].type.shape;
  const Index terms =
      shape.at(operator_of(product).summed_axes(product, 1, shape.rank())).element_count();
  // An argument that goes with the batch or the heads of the other operand is keys or values.
  const bool has_batch = is_batched(program_, product);
  // A batched outer product is how exporters write the phases of rotary positions.
  if (has_batch && terms == 1) {
    return false;
  }
  return std::ranges::any_of(std::array{0U, 1U}, [&](std::size_t operand) {
    const NodeId parent = product.parents[operand];
    if (program_.inputs.empty()) {
      return !has_batch && is_weight(product, operand);
    }
    return is_constant_[parent] || (!has_batch && program_.nodes[sources_[parent]].parents.empty());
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
