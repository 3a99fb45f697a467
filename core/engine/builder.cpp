#include "engine/builder.hpp"

#include <algorithm>
#include <utility>

#include "engine/costs.hpp"
#include "engine/interpreter.hpp"
#include "engine/node_rules.hpp"
#include "engine/obstacles.hpp"
#include "graph/limits.hpp"
#include "support/lists.hpp"

namespace ulpscope {

Builder::Builder(std::shared_ptr<const Origins> origins, Diagnostics& diagnostics, Decider decider)
    : diagnostics_{diagnostics},
      checker_{std::move(origins), diagnostics},
      decider_{std::move(decider)} {}

NodeId Builder::input(const TensorType& type, std::optional<Tensor> value) {
  const NodeId id = add_declared("input", {}, {}, type);
  inputs_.push_back(id);
  if (!is_faulty(id)) {
    knowledge_[id] = value ? Knowledge::given : Knowledge::unknown;
  }
  floats_[id] = type.element.is_float() ? Floats::data : Floats::none;
  if (value) {
    arguments_.emplace(id, std::move(*value));
  }
  return id;
}

NodeId Builder::assumed_input(const Tensor& value) {
  const NodeId id = input(value.type(), value);
  compute(id);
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
  Floats floats = Floats::none;
  for (const NodeId parent : parents) {
    knowledge = std::max(knowledge, knowledge_[parent]);
    floats = std::max(floats, floats_[parent]);
  }
  if (type.element.is_float()) {
    floats = knowledge == Knowledge::constant ? Floats::constants : Floats::data;
  }
  Node node{std::string{kind}, std::move(parents), std::move(type), std::move(attributes), origin_};
  node.frame = frame_;
  size_ += 1 + (std::ssize(node.parents) / operands_per_node) + region_size(node);
  if (size_ > max_nodes) {
    fail(too_many_nodes().at((*program().origins)[origin_]));
  }
  const std::size_t reported = diagnostics_.size();
  const NodeId id = checker_.add(std::move(node));
  knowledge_.push_back(diagnostics_.size() > reported ? Knowledge::faulty : knowledge);
  floats_.push_back(floats);
  return id;
}

NodeId Builder::add_faulty(const std::optional<TensorType>& type) {
  knowledge_.push_back(Knowledge::faulty);
  floats_.push_back(Floats::none);
  return checker_.add_faulty(origin_, type);
}

Region Builder::region(const std::vector<ElementType>& arguments,
                       const std::function<NodeIds(Builder&, const NodeIds&)>& body) const {
  Diagnostics faults;
  Builder inner{program().origins, faults};
  inner.set_origin(origin_);
  const NodeIds inputs =
      mapped(arguments, [&](const ElementType& element) { return inner.input({element, {}}); });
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
  // Once the limit is passed, not even the search for what is missing is made again.
  check_work();
  const std::set<NodeId> missing = missing_values(id);
  for (const NodeId next : missing) {
    has_begun_run_ |= arguments_.contains(next);
    work_ = saturating_add(work_, work_of(program(), next));
  }
  check_work();
  for (const NodeId next : missing) {
    compute(next);
  }
  return values_.at(id);
}

std::optional<Tensor> Builder::decided_value_of(NodeId id) {
  if (!decider_ || knowledge_[id] > Knowledge::given) {
    return value_of(id);
  }
  for (const auto& [input, value] : arguments_) {
    checker_.assume(input, value);
  }
  const Tensor value = decider_(program(), id);
  return value.element_type() == element_of(id) ? value : Arithmetic{}.cast(value, element_of(id));
}

/// In dependency order, as ids are.
std::set<NodeId> Builder::missing_values(NodeId id) const {
  std::set<NodeId> missing;
  // Graphs are thousands deep, so the way down is kept here and not on the call stack.
  for (NodeIds pending{id}; !pending.empty();) {
    const NodeId next = pending.back();
    pending.pop_back();
    if (!values_.contains(next) && missing.insert(next).second) {
      pending.append_range(program().nodes[next].parents);
    }
  }
  return missing;
}

/// Opening a file must be quick, but a loop that reads the arguments may hold the whole model.
void Builder::check_work() const {
  if (has_begun_run_ && work_ > max_run_work) {
    fail(too_much_work());
  }
  if (!has_begun_run_ && work_ > max_reading_work) {
    fail(error(codes::limit_exceeded, "the constants that decide shapes and loops take more than ",
               "the limit of 2^32 operations"));
  }
}

void Builder::spend_entries(Index count) {
  constexpr Index max_entries = Index{1} << 24;
  if (count > max_entries - entries_) {
    fail(error(codes::limit_exceeded,
               "the lists of dimensions, indices and weights that the model ",
               "needs have more than the limit of 2^24 entries in all"));
  }
  entries_ += count;
}

void Builder::compute(NodeId id) {
  if (const auto argument = arguments_.find(id); argument != arguments_.end()) {
    checker_.assume(id, argument->second);
    values_.insert(*argument);
    return;
  }
  check_runnable(program(), id);
  const std::vector<Tensor> operands =
      mapped(program().nodes[id].parents, [&](NodeId parent) { return values_.at(parent); });
  Arithmetic arithmetic;
  const Tensor value = evaluate_node(program(), id, operands, arithmetic);
  values_.emplace(id, value);
  computed_.push_back(id);
  computed_bytes_ += byte_count(value.type());
}

/// A long loop computes far more than fits in memory, but an iteration needs only the latest.
void Builder::forget_oldest_values() {
  constexpr Index most_bytes = Index{512} << 20;
  for (; computed_bytes_ > most_bytes; computed_.pop_front()) {
    computed_bytes_ -= byte_count(values_.extract(computed_.front()).mapped().type());
  }
}

std::optional<CheckedProgram> Builder::finish(NodeIds outputs) && {
  return std::move(checker_).finish(std::move(inputs_), std::move(outputs));
}

}  // namespace ulpscope
