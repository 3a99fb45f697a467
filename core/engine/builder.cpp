#include "engine/builder.hpp"

#include <algorithm>
#include <utility>

#include "engine/interpreter.hpp"
#include "engine/node_rules.hpp"
#include "engine/obstacles.hpp"

namespace ulpscope {
namespace {

Index bytes_of(const Tensor& value) {
  return value.element_count() * static_cast<Index>(value.element_type().word_size());
}

}  // namespace

Builder::Builder(std::shared_ptr<const Origins> origins, Diagnostics& diagnostics)
    : diagnostics_{diagnostics}, checker_{std::move(origins), diagnostics} {}

NodeId Builder::input(const TensorType& type, std::optional<Tensor> value) {
  const NodeId id = add_declared("input", {}, {}, type);
  inputs_.push_back(id);
  if (!is_faulty(id)) {
    knowledge_[id] = value ? Knowledge::given : Knowledge::unknown;
  }
  if (value) {
    arguments_.emplace(id, std::move(*value));
  }
  return id;
}

NodeId Builder::assumed_input(const Tensor& value) {
  const NodeId id = input(value.type(), value);
  value_of(id);
  return id;
}

NodeId Builder::constant(Tensor value) {
  const NodeId id = add_typed("const", {}, {}, value.type());
  checker_.attach(id, "value", {std::move(value)});
  return id;
}

NodeId Builder::add(std::string_view kind, NodeIds parents, Attributes attributes,
                    std::optional<ElementType> element) {
  TensorType type{element ? *element : element_of(parents.at(0)), {}};
  return add_typed(kind, std::move(parents), std::move(attributes), std::move(type));
}

NodeId Builder::add_typed(std::string_view kind, NodeIds parents, Attributes attributes,
                          TensorType type) {
  if (!std::ranges::all_of(parents, [this](NodeId parent) { return has_type(parent); })) {
    return add_faulty();
  }
  Node node{std::string{kind}, std::move(parents), std::move(type), std::move(attributes), origin_};
  const std::vector<TensorType> operands = operand_types(program(), node);
  const Check check{node, operation_name(program(), node), operands};
  const Operator& definition = check_form(node, check.name);
  node.type.shape = infer_shape(definition, check);
  check_types(definition, check);
  return add_declared(kind, std::move(node.parents), std::move(node.attributes),
                      std::move(node.type));
}

NodeId Builder::add_declared(std::string_view kind, NodeIds parents, Attributes attributes,
                             TensorType type) {
  Knowledge knowledge = Knowledge::constant;
  for (const NodeId parent : parents) {
    knowledge = std::max(knowledge, knowledge_[parent]);
  }
  const std::size_t reported = diagnostics_.size();
  const NodeId id = checker_.add(
      {std::string{kind}, std::move(parents), std::move(type), std::move(attributes), origin_});
  knowledge_.push_back(diagnostics_.size() > reported ? Knowledge::faulty : knowledge);
  return id;
}

NodeId Builder::add_faulty(const std::optional<TensorType>& type) {
  knowledge_.push_back(Knowledge::faulty);
  return checker_.add_faulty(origin_, type);
}

Region Builder::region(const std::vector<ElementType>& arguments,
                       const std::function<NodeIds(Builder&, const NodeIds&)>& body) const {
  Diagnostics faults;
  Builder inner{program().origins, faults};
  inner.set_origin(origin_);
  NodeIds inputs;
  for (const ElementType& element : arguments) {
    inputs.push_back(inner.input({element, {}}));
  }
  NodeIds outputs = body(inner, inputs);
  const auto checked = std::move(inner).finish(std::move(outputs));
  if (!checked) {
    fail(std::move(faults[0]));
  }
  return checked->as_region();
}

std::optional<Tensor> Builder::value_of(NodeId id) {
  if (knowledge_[id] > Knowledge::given) {
    return std::nullopt;
  }
  forget_oldest_values();
  // Graphs are thousands deep, so the way down is kept here and not on the call stack.
  NodeIds pending{id};
  while (!pending.empty()) {
    const NodeId next = pending.back();
    const std::size_t depth = pending.size();
    if (!values_.contains(next)) {
      std::ranges::copy_if(program().nodes[next].parents, std::back_inserter(pending),
                           [this](NodeId parent) { return !values_.contains(parent); });
    }
    if (pending.size() == depth) {
      pending.pop_back();
      compute(next);
    }
  }
  return values_.at(id);
}

void Builder::compute(NodeId id) {
  if (values_.contains(id)) {
    return;
  }
  if (const auto argument = arguments_.find(id); argument != arguments_.end()) {
    checker_.assume(id, argument->second);
    has_assumptions_ = true;
    values_.insert(*argument);
    return;
  }
  check_runnable(program(), id);
  std::vector<Tensor> operands;
  for (const NodeId parent : program().nodes[id].parents) {
    operands.push_back(values_.at(parent));
  }
  Arithmetic arithmetic;
  const Tensor value = evaluate_node(program(), id, operands, arithmetic);
  values_.emplace(id, value);
  computed_.push_back(id);
  computed_bytes_ += bytes_of(value);
}

/// A long loop computes far more than fits in memory, but each trip needs only the latest values.
void Builder::forget_oldest_values() {
  constexpr Index most_bytes = Index{512} << 20;
  for (; computed_bytes_ > most_bytes; computed_.pop_front()) {
    computed_bytes_ -= bytes_of(values_.extract(computed_.front()).mapped());
  }
}

std::optional<CheckedProgram> Builder::finish(NodeIds outputs) && {
  return std::move(checker_).finish(std::move(inputs_), std::move(outputs));
}

}  // namespace ulpscope
