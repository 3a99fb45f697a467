#include "precision/integer_quantisers.hpp"

#include <optional>

namespace ulpscope {

std::vector<IntegerQuantiser> find_integer_quantisers(const Program& program) {
  std::vector<IntegerQuantiser> found;
  std::optional<NodeId> rounding;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    const std::string& operation = program.origin_of(id).kind;
    if (operation != "QuantizeLinear" && operation != "DynamicQuantizeLinear") {
      continue;
    }
    // A dynamic quantiser also rounds its zero point, which is a difference and not a quotient.
    if (node.kind == "ulpscope.round_even" &&
        program.nodes[node.parents[0]].kind == "ulpscope.divide") {
      rounding = id;
    } else if (node.kind == "ulpscope.clamp" && rounding && node.type.element.is_integer()) {
      found.push_back({program.nodes[*rounding].parents[0], *rounding, id});
      rounding.reset();
    }
  }
  return found;
}

IntegerFormat quantised_type(const Program& program, const IntegerQuantiser& quantiser) {
  // The bounds are the type's own, widened.
  NodeId bound = program.nodes[quantiser.clamp].parents[0];
  while (program.nodes[bound].parents.size() == 1) {
    bound = program.nodes[bound].parents[0];
  }
  const ElementType& type = program.nodes[bound].type.element;
  return (type.is_integer() ? type : program.nodes[quantiser.clamp].type.element).integer_format();
}

}  // namespace ulpscope
