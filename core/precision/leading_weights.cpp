#include "precision/leading_weights.hpp"

#include <algorithm>
#include <optional>

#include "graph/dataflow.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// What has gone into a value.
struct History {
  bool has_product = false;
  /// A product whose weight is in the file. Such a model takes only data.
  bool has_stored_layer = false;
  /// A function such as a ReLU or a tanh. A weight is only scaled, masked or added to.
  bool has_activation = false;
};

/// The first product that a value goes into.
struct Use {
  NodeId product;
  std::size_t operand;
};

bool is_activation(const Node& node) {
  const Operator& row = operator_of(node);
  const bool scales = row.is_linear || row.positive == Positive::divisor;
  const bool masks = row.parents.least > 2;
  return row.is_elementwise && !row.only_moves && !row.converts && !scales && !masks;
}

class Finder {
 public:
  Finder(const Program& program, const NodeIds& sources, const std::vector<bool>& is_constant)
      : program_{program},
        sources_{sources},
        is_constant_{is_constant},
        uses_(program.nodes.size()) {
    for (const Node& node : program.nodes) {
      histories_.push_back(history_of(node));
    }
    for (NodeId id = program.nodes.size(); id-- > 0;) {
      pass_use_back(id);
    }
  }

  /// An argument's first product decides, since a backward pass multiplies the data too.
  [[nodiscard]] std::vector<bool> find() const {
    std::vector<bool> is_leading(program_.nodes.size());
    std::vector<bool> is_multiplied(program_.nodes.size());
    for (NodeId id = 0; id < program_.nodes.size(); ++id) {
      const Node& node = program_.nodes[id];
      if (!is_product(node)) {
        continue;
      }
      if (const NodeId first = sources_[node.parents[0]]; !is_multiplied[first]) {
        is_leading[first] = may_lead(node) && leads(id) && !comes_of(node.parents[1], first);
      }
      for (const NodeId parent : node.parents) {
        is_multiplied[sources_[parent]] = true;
      }
    }
    return is_leading;
  }

 private:
  [[nodiscard]] const Shape& shape_of(NodeId id) const { return program_.nodes[id].type.shape; }
  [[nodiscard]] bool is_argument(NodeId id) const {
    return !is_constant_[id] && program_.nodes[sources_[id]].parents.empty();
  }

  [[nodiscard]] History history_of(const Node& node) const {
    const auto is_constant = [this](NodeId id) -> bool { return is_constant_[id]; };
    History own{is_product(node),
                is_product(node) &&
                    (node.parents.size() == 1 || std::ranges::any_of(node.parents, is_constant)),
                node.type.element.is_float() && is_activation(node)};
    for (const NodeId parent : node.parents) {
      const History& before = histories_[parent];
      own.has_product |= before.has_product;
      own.has_stored_layer |= before.has_stored_layer;
      // What is broadcast is a scale, such as the root in a weight's norm.
      const bool is_repeated =
          !is_product(node) && shape_of(parent).element_count() < node.type.shape.element_count();
      own.has_activation |= before.has_activation && !is_repeated && !is_constant(parent);
    }
    return own;
  }

  void pass_use_back(NodeId id) {
    const Node& node = program_.nodes[id];
    for (std::size_t operand = 0; operand < node.parents.size(); ++operand) {
      if (const auto use = is_product(node) ? Use{id, operand} : uses_[id]) {
        uses_[node.parents[operand]] = use;
      }
    }
  }

  /// A convolution's first operand is its image, and a batched one is attention's queries.
  [[nodiscard]] bool may_lead(const Node& product) const {
    if (product.parents.size() != 2 || operator_of(product).convolves) {
      return false;
    }
    const NodeId first = product.parents[0];
    const NodeId second = product.parents[1];
    return is_argument(first) && shape_of(first).rank() > 1 && !is_constant_[second] &&
           sources_[first] != sources_[second] && !histories_[second].has_stored_layer &&
           !is_batched(program_, product);
  }

  /// As keys do of the queries in self-attention. Rows that an index picks do not count, since an
  /// output layer may be tied to a table of embeddings.
  [[nodiscard]] bool comes_of(NodeId value, NodeId argument) const {
    const auto picks = [](const Node& node) { return operator_of(node).indexing != nullptr; };
    return find_ancestors(program_, value, picks)[argument];
  }

  /// Whether the result goes through an activation into another `W @ h`.
  [[nodiscard]] bool feeds_like_layer(NodeId id) const {
    if (!uses_[id] || uses_[id]->operand != 1) {
      return false;
    }
    const Node& next = program_.nodes[uses_[id]->product];
    return may_lead(next) && histories_[next.parents[1]].has_activation &&
           sources_[next.parents[0]] != sources_[program_.nodes[id].parents[0]];
  }

  [[nodiscard]] bool leads(NodeId id) const {
    const NodeId other = program_.nodes[id].parents[1];
    const History& history = histories_[other];
    if (feeds_like_layer(id)) {
      return true;
    }
    if (is_argument(other)) {
      return false;
    }
    if (shape_of(other).rank() == 1 || (history.has_product && history.has_activation)) {
      return true;
    }
    // After `x @ f(W)`, and after attention's scores, the result is a first operand again.
    const bool stays_first = uses_[id] && uses_[id]->operand == 0;
    return !stays_first && (history.has_product || history.has_activation);
  }

  const Program& program_;
  const NodeIds& sources_;
  const std::vector<bool>& is_constant_;
  // Both by node id.
  std::vector<History> histories_;
  std::vector<std::optional<Use>> uses_;
};

}  // namespace

bool is_batched(const Program& program, const Node& product) {
  Index free_axes = 0;
  for (const std::size_t operand : {0U, 1U}) {
    const Index rank = program.nodes[product.parents[operand]].type.shape.rank();
    free_axes += rank - std::ssize(operator_of(product).summed_axes(product, operand, rank));
  }
  return free_axes > product.type.shape.rank();
}

std::vector<bool> find_leading_weights(const Program& program, const NodeIds& sources,
                                       const std::vector<bool>& is_constant) {
  return Finder{program, sources, is_constant}.find();
}

}  // namespace ulpscope
