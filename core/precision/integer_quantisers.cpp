#include "precision/integer_quantisers.hpp"

#include <optional>

#include "codecs/onnx/quantised_operations.hpp"

namespace ulpscope {
namespace {

/// A dynamic quantiser also rounds its zero point, which is a difference and has no division.
std::optional<NodeId> division_in(const Program& program, NodeId steps) {
  NodeId id = steps;
  if (program.nodes[id].kind == "mul_elem") {
    id = program.nodes[id].parents[1];
    while (program.nodes[id].parents.size() == 1) {
      id = program.nodes[id].parents[0];
    }
  }
  return program.nodes[id].kind == "ulpscope.divide" ? std::optional{id} : std::nullopt;
}

}  // namespace

std::vector<IntegerQuantiser> find_integer_quantisers(const Program& program) {
  std::vector<IntegerQuantiser> found;
  std::optional<IntegerQuantiser> begun;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (node.kind == "ulpscope.round_even") {
      const std::string& operation = program.origin_of(id).kind;
      const bool quantises =
          is_quantised_operation(operation) || operation.ends_with("MatMulNBits");
      const auto division = quantises ? division_in(program, node.parents[0]) : std::nullopt;
      begun = division.transform([&](NodeId quotient) {
        return IntegerQuantiser{.division = quotient, .steps = node.parents[0], .rounding = id};
      });
    } else if (begun && node.kind == "ulpscope.clamp" && node.type.element.is_integer()) {
      begun->clamp = id;
      found.push_back(*begun);
      begun.reset();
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
