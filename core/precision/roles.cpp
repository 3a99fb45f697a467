#include "precision/roles.hpp"

#include "graph/dataflow.hpp"
#include "ops/guard.hpp"
#include "ops/table.hpp"
#include "precision/word_sources.hpp"

namespace ulpscope {

Roles::Roles(const Program& program)
    : program_{program},
      last_kinds_(program.origins->size()),
      word_sources_(find_word_sources(program)),
      is_result_(program.nodes.size()) {
  for (const Node& node : program.nodes) {
    last_kinds_[node.origin] = node.kind;
  }
  const std::vector<bool> is_constant = find_constants(program);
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
    if (!is_used[id] && !is_constant[id] && !ops::is_guard(program.nodes[id])) {
      is_result_[id] = true;
    }
  }
}

bool Roles::is_inner(const Node& node, std::size_t operand) const {
  const Node& parent = program_.nodes[node.parents[operand]];
  // Each copy of a repeated operation ends in a node of one kind, which none of its steps has.
  // Frames would not do, since those of a saved extract are all alike.
  // The last copy may be cut short, where only its guard is needed.
  const bool is_ending = parent.kind == last_kinds_[parent.origin] || parent.kind == "detach";
  const bool ends_copy = parent.frame != nullptr && is_ending;
  return parent.origin == node.origin && !ends_copy;
}

bool Roles::is_identity(const Node& node, std::size_t operand) const {
  const auto is_initial_value = operator_of(node).is_initial_value;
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

}  // namespace ulpscope
