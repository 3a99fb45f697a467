#include "engine/checker.hpp"

#include <algorithm>
#include <utility>

#include "engine/node_rules.hpp"

namespace ulpscope {
namespace {

void check_parents_are_earlier(const Node& node, NodeId id) {
  for (const NodeId parent : node.parents) {
    if (parent >= id) {
      fail(error(codes::invalid_parent, "parent ", parent, " is not an earlier node")
               .in_field("parents"));
    }
  }
}

Diagnostic wrong_result_shape(const Check& check, const Shape& inferred) {
  const Shape& declared = check.node.type.shape;
  return error(codes::wrong_result_shape, check.name, " gives the shape ", inferred, ", but ",
               declared, " is declared")
      .in_field("shape")
      .expecting(inferred, declared)
      .with_fix(text("declare the shape ", inferred));
}

}  // namespace

Checker::Checker(std::shared_ptr<const Origins> origins, Diagnostics& diagnostics)
    : diagnostics_{diagnostics} {
  program_.origins = std::move(origins);
}

NodeId Checker::add(Node node) {
  states_.push_back(check(node));
  program_.nodes.push_back(std::move(node));
  return program_.nodes.size() - 1;
}

NodeId Checker::add_faulty(OriginId origin, const std::optional<TensorType>& type) {
  states_.push_back({.has_type = type.has_value()});
  program_.nodes.push_back({.type = type.value_or(TensorType{}), .origin = origin});
  return program_.nodes.size() - 1;
}

Checker::State Checker::check(const Node& node) {
  State state;
  const std::string_view name = operation_name(program_, node);
  const Operator* definition = nullptr;
  if (auto fault = fault_of([&] {
        check_shape_limits(node.type.shape);
        state.has_type = true;
        check_parents_are_earlier(node, program_.nodes.size());
        definition = &check_form(node, name);
      })) {
    report(std::move(*fault), node.origin);
    return state;
  }
  if (!std::ranges::all_of(node.parents, [this](NodeId parent) { return has_type(parent); })) {
    return state;
  }

  std::vector<TensorType> operands = operand_types(program_, node);
  Diagnostics faults = apply_rules(*definition, {node, name, operands}, state);
  if (faults.empty()) {
    return state;
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    operands[i] = states_[node.parents[i]].implied.value_or(operands[i]);
  }
  State other_reading;
  Diagnostics other_faults = apply_rules(*definition, {node, name, operands}, other_reading);
  for (Diagnostic& fault : other_faults.size() < faults.size() ? other_faults : faults) {
    report(std::move(fault), node.origin);
  }
  return state;
}

Diagnostics Checker::apply_rules(const Operator& definition, const Check& check,
                                 State& state) const {
  Diagnostics faults;
  TensorType implied = check.node.type;
  if (auto fault = fault_of([&] { implied.shape = infer_shape(definition, check); })) {
    faults.push_back(std::move(*fault));
  } else if (implied.shape != check.node.type.shape) {
    faults.push_back(wrong_result_shape(check, implied.shape));
  }
  state.has_sound_shape = faults.empty();

  if (auto fault = fault_of([&] { check_types(definition, check); })) {
    faults.push_back(std::move(*fault));
    const auto other = std::ranges::find_if(check.operands, [&](const TensorType& operand) {
      return operand.element != implied.element;
    });
    if (other != check.operands.end()) {
      implied.element = other->element;
    }
  }
  if (implied != check.node.type) {
    state.implied = std::move(implied);
  }
  return faults;
}

void Checker::attach(NodeId id, std::string_view name, Weight weight) {
  const Node& node = program_.nodes[id];
  const std::vector<WeightSpec> specs = weight_specs(program_, id);
  const auto spec = std::ranges::find(specs, name, &WeightSpec::name);
  const std::string_view operation = operation_name(program_, node);
  if (spec == specs.end()) {
    report(error(codes::invalid_weight, operation, " has no weight called ", in_quotes(name)),
           node.origin);
  } else if (spec->type(node) != weight.value.type()) {
    report(error(codes::invalid_weight, "the ", name, " of ", operation, " must be ",
                 spec->type(node), ", but it is ", weight.value.type())
               .in_field(name)
               .expecting(spec->type(node), weight.value.type()),
           node.origin);
  } else {
    program_.payload[id].insert_or_assign(std::string{name}, std::move(weight));
  }
}

std::optional<CheckedProgram> Checker::finish(NodeIds inputs, NodeIds outputs) && {
  // After an error there are stand-ins among the nodes, which may have been inputs.
  if (has_errors(diagnostics_)) {
    return std::nullopt;
  }
  program_.inputs = std::move(inputs);
  program_.outputs = std::move(outputs);
  check_interface();
  if (has_errors(diagnostics_)) {
    return std::nullopt;
  }
  return CheckedProgram{std::move(program_)};
}

void Checker::check_interface() {
  NodeIds input_nodes;
  for (NodeId id = 0; id < program_.nodes.size(); ++id) {
    if (program_.nodes[id].kind == "input") {
      input_nodes.push_back(id);
    }
  }
  NodeIds listed_inputs = program_.inputs;
  std::ranges::sort(listed_inputs);
  if (listed_inputs != input_nodes) {
    diagnostics_.push_back(
        error(codes::invalid_interface, "the arguments must name every input node exactly once"));
  }
  const auto is_node = [this](NodeId id) { return id < program_.nodes.size(); };
  if (program_.outputs.empty() || !std::ranges::all_of(program_.outputs, is_node)) {
    diagnostics_.push_back(
        error(codes::invalid_interface, "a program needs outputs, and each must be a node"));
  }
}

void Checker::report(Diagnostic fault, OriginId origin) {
  diagnostics_.push_back(std::move(fault).at((*program_.origins)[origin]));
}

Outcome<CheckedProgram> check(Program program) {
  Diagnostics diagnostics;
  Checker checker{program.origins, diagnostics};
  for (Node& node : program.nodes) {
    const NodeId id = checker.add(std::move(node));
    if (checker.has_sound_shape(id)) {
      for (const auto& [name, weight] : program.weights_of(id)) {
        checker.attach(id, name, weight);
      }
    }
  }
  if (auto checked = std::move(checker).finish(program.inputs, program.outputs)) {
    return std::move(*checked);
  }
  return std::unexpected{std::move(diagnostics)};
}

}  // namespace ulpscope
