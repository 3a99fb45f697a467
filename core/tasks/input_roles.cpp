#include "tasks/input_roles.hpp"

#include <algorithm>
#include <array>

#include "engine/costs.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "tensor/arithmetic.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// Its values are those of its first operand, or some of them.
bool is_view(const Node& node) { return operator_of(node).is_view || is_conversion(node); }

bool is_like_operands(const Node& node) {
  return is_view(node) || operator_of(node).positive == Positive::like_result;
}

/// Finds a role for every node, of which those of the inputs are wanted.
class RoleFinder {
 public:
  explicit RoleFinder(const Program& program)
      : program_{program},
        is_constant_{find_constants(program)},
        roles_(program.nodes.size()),
        is_multiplied_(program.nodes.size()) {
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      const Node& node = program.nodes[id];
      sources_.push_back(is_view(node) ? sources_[node.parents[0]] : id);
      find_weights_and_biases(node);
    }
    // Demands pass from a node to its operands, so the last node comes first.
    for (NodeId id = program.nodes.size(); id-- > 0;) {
      demand_positive(id);
      demand_indices(id);
    }
  }

  [[nodiscard]] InputRole role_of(NodeId input) const {
    InputRole role = roles_[input];
    const Origin& origin = program_.origin_of(input);
    role.is_mask = lower_case(name_text(origin.name) + origin.label).contains("mask");
    return role;
  }

 private:
  [[nodiscard]] const Node& source_of(NodeId id) const { return program_.nodes[sources_[id]]; }
  [[nodiscard]] const Shape& shape_of(NodeId id) const { return program_.nodes[id].type.shape; }

  /// The terms of each sum, if the node is a product of two operands.
  [[nodiscard]] std::optional<Index> terms_of(const Node& node) const {
    return node.parents.size() == 2 ? product_terms(program_, node) : std::nullopt;
  }

  /// One factor of each product is scaled down: the right one, or the left where only that is an
  /// input and the other is computed. The first product decides, since a backward pass multiplies
  /// the data too. Stored links hold random inputs by their seed, so this cannot follow the finer
  /// rule by which plans find weights.
  void find_weights_and_biases(const Node& node) {
    if (const auto terms = terms_of(node)) {
      const NodeId lhs = sources_[node.parents[0]];
      const NodeId rhs = sources_[node.parents[1]];
      // A dequantised weight is computed, but from constants alone.
      const NodeId weight = program_.nodes[rhs].kind == "input" || is_constant_[rhs] ? rhs : lhs;
      if (!is_multiplied_[weight] && lhs != rhs) {
        roles_[weight].fan_in = terms;
      }
      is_multiplied_[lhs] = true;
      is_multiplied_[rhs] = true;
    } else if (node.kind == "add") {
      for (const std::size_t side : {0, 1}) {
        const NodeId term = sources_[node.parents[side]];
        const bool is_repeated = shape_of(term).rank() == 1 ||
                                 shape_of(term).element_count() < node.type.shape.element_count();
        roles_[term].is_bias |= is_repeated && terms_of(source_of(node.parents[1 - side]));
      }
    }
  }

  [[nodiscard]] bool is_whole_constant(NodeId id) const {
    const Weights& weights = program_.weights_of(sources_[id]);
    if (source_of(id).kind != "const" || weights.empty()) {
      return false;
    }
    const Tensor value = without_repeats(weights.begin()->second.value);
    return !value.element_type().is_float() ||
           Arithmetic{}.apply(Operation::floor, {value}) == value;
  }

  /// x * x, or (c * x) * x. It is positive whatever x is.
  [[nodiscard]] bool is_square(const Node& product) const {
    return std::ranges::any_of(std::array{0, 1}, [&](int side) {
      const NodeId factor = sources_[product.parents[side]];
      const Node& other = source_of(product.parents[1 - side]);
      const auto is_factor = [&](NodeId id) { return sources_[id] == factor; };
      return is_factor(product.parents[1 - side]) ||
             (other.kind == "mul_elem" && std::ranges::any_of(other.parents, is_factor));
    });
  }

  /// The operands that have to be positive for this node to be sound, or to be positive itself.
  [[nodiscard]] NodeIds positive_operands(NodeId id) const {
    const Node& node = program_.nodes[id];
    const bool must_be_positive = roles_[id].is_positive;
    if (operator_of(node).positive == Positive::operands) {
      return node.parents;
    }
    if (operator_of(node).positive == Positive::divisor) {
      return must_be_positive ? node.parents : NodeIds{node.parents[1]};
    }
    if (node.kind == "pow") {
      return is_whole_constant(node.parents[1]) ? NodeIds{} : NodeIds{node.parents[0]};
    }
    if (!must_be_positive) {
      return {};
    }
    if (node.kind == "sub" && source_of(node.parents[0]).kind == "const") {
      return {node.parents[1]};
    }
    const bool passes_on = is_like_operands(node) && !(node.kind == "mul_elem" && is_square(node));
    return passes_on ? node.parents : NodeIds{};
  }

  void demand_positive(NodeId id) {
    for (const NodeId operand : positive_operands(id)) {
      roles_[operand].is_positive = true;
    }
  }

  void limit(NodeId indices, Index extent) {
    std::optional<Index>& known = roles_[indices].index_limit;
    known = std::min(known.value_or(extent), extent);
  }

  void demand_indices(NodeId id) {
    const Node& node = program_.nodes[id];
    const Operator& definition = operator_of(node);
    if (definition.indexing != nullptr) {
      const auto [operand, extents, picks_rows] =
          definition.indexing({node, node.kind, operand_types(program_, node)});
      // Each entry of an index vector has an axis of its own, and the shortest bounds them all.
      for (const Index extent : extents) {
        limit(node.parents[operand], extent);
      }
      roles_[node.parents[operand]].picks_rows |= picks_rows;
    } else if (node.kind == "ulpscope.compare" && node.choice("comparison_direction") == "EQ") {
      // A one-hot encoding.
      for (const std::size_t side : {0, 1}) {
        if (const Node& other = source_of(node.parents[1 - side]); other.kind == "ulpscope.iota") {
          limit(node.parents[side], other.type.shape[other.integer("iota_dimension")]);
        }
      }
    } else if (const auto extent = roles_[id].index_limit;
               extent && is_like_operands(node) && (definition.only_moves || definition.converts)) {
      for (const NodeId operand : node.parents) {
        limit(operand, *extent);
        roles_[operand].picks_rows |= roles_[id].picks_rows;
      }
    }
  }

  const Program& program_;
  std::vector<bool> is_constant_;
  /// For each node, the one of which it is a view, or else itself.
  NodeIds sources_;
  std::vector<InputRole> roles_;
  std::vector<bool> is_multiplied_;
};

}  // namespace

std::vector<InputRole> find_input_roles(const Program& program) {
  const RoleFinder finder{program};
  return mapped(program.inputs, [&](NodeId input) { return finder.role_of(input); });
}

}  // namespace ulpscope
