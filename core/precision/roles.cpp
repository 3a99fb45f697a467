#include "precision/roles.hpp"

#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "precision/word_sources.hpp"

namespace ulpscope {

Roles::Roles(const Program& program)
    : program_{program},
      is_constant_{find_constants(program)},
      word_sources_(find_word_sources(program)),
      is_result_(program.nodes.size()) {
  std::vector<bool> is_used(program.nodes.size());
  for (const Node& node : program.nodes) {
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      is_used[node.parents[i]] = true;
      if (!is_inner(node, i) && !is_identity(node, i)) {
        is_result_[node.parents[i]] = true;
      }
    }
  }
  for (const NodeId output : program.outputs) {
    is_result_[output] = true;
  }
  // A node that nothing uses is still shown, unless it is a constant: that was a shape or a bound.
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (!is_used[id] && !is_constant_[id]) {
      is_result_[id] = true;
    }
  }
}

bool Roles::is_inner(const Node& node, std::size_t operand) const {
  return program_.nodes[node.parents[operand]].origin == node.origin &&
         !(*program_.origins)[node.origin].is_repeated;
}

bool Roles::is_identity(const Node& node, std::size_t operand) const {
  const auto is_initial_value = find_operator(node.kind)->is_initial_value;
  if (is_initial_value == nullptr || !is_initial_value(node, operand)) {
    return false;
  }
  const NodeId source = word_source(node.parents[operand]);
  const auto& [element, shape] = program_.nodes[source].type;
  const Weights& weights = program_.weights_of(source);
  return program_.nodes[node.parents[operand]].type.element.is_float() && element.is_float() &&
         shape.element_count() == 1 && weights.contains("value") &&
         element.format().is_infinite(weights.at("value").value.at(0));
}

bool Roles::is_weight(const Node& product, std::size_t operand) const {
  const NodeId parent = product.parents[operand];
  return is_constant_[parent] || (operand == 1 && !is_constant_[product.parents[0]] &&
                                  program_.nodes[word_source(parent)].kind == "input");
}

}  // namespace ulpscope
