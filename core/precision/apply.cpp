#include "precision/apply.hpp"

#include "engine/checker.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

NodeId append(Program& program, Node node) {
  program.nodes.push_back(std::move(node));
  return program.nodes.size() - 1;
}

NodeId as_type(Program& program, NodeId value, const ElementType& element, OriginId origin) {
  const TensorType& type = program.nodes[value].type;
  if (type.element == element) {
    return value;
  }
  const Attributes nearest{{"rounding", std::string{"nearestEven"}}};
  return append(program, {"cast", {value}, {element, type.shape}, nearest, origin});
}

Weights rounded(Weights weights, const ElementType& element) {
  for (auto& [name, weight] : weights) {
    if (name != "eps" && (weight.unrounded || weight.value.element_type() != element)) {
      weight.value = Arithmetic{}.cast(weight.unrounded.value_or(weight.value), element);
    }
  }
  return weights;
}

}  // namespace

Outcome<CheckedProgram> apply_plan(const CheckedProgram& program, const Plan& plan) {
  if (!plan.base) {
    return program;
  }
  Program planned{.origins = program->origins};
  NodeIds copies;
  NodeIds results;
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    Node node = program->nodes[id];
    const OriginId origin = node.origin;
    const ElementType element = node.type.element.is_float() ? *plan.base : node.type.element;
    const bool keeps_types = node.kind == "input" || node.kind == "call";
    for (NodeId& parent : node.parents) {
      const ElementType& declared = program->nodes[parent].type.element;
      parent = keeps_types ? as_type(planned, results[parent], declared, origin) : results[parent];
    }
    if (!keeps_types) {
      node.type.element = element;
    }
    copies.push_back(append(planned, std::move(node)));
    planned.payload[copies.back()] = rounded(program->weights_of(id), element);
    results.push_back(as_type(planned, copies.back(), element, origin));
  }
  for (const NodeId input : program->inputs) {
    planned.inputs.push_back(copies[input]);
  }
  for (const NodeId output : program->outputs) {
    planned.outputs.push_back(results[output]);
  }
  return check(std::move(planned));
}

}  // namespace ulpscope
