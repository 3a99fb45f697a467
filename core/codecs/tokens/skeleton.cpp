#include "codecs/tokens/skeleton.hpp"

#include "codecs/tokens/constants.hpp"
#include "engine/node_rules.hpp"
#include "ops/quantise.hpp"

namespace ulpscope::tokens {
namespace {

Operation operation_of(const Program& program, NodeId id, const ConstantJudge& judge) {
  Operation operation{program.nodes[id], program.nodes[id].parents.size()};
  Node& node = operation.node;
  node.parents.clear();
  node.origin = 0;
  if (node.kind == "input") {
    // The value that the graph assumes is one of the user's inputs.
    node.attributes = {};
  } else if (node.kind == "call") {
    node.attributes.set("name", text("unnamed"));
  } else if (node.kind == ops::quantise_kind && node.attributes.has("scale")) {
    // A fixed scale tells of the user's data, and would not suit the values that stand in.
    node.attributes = ops::quantise_attributes(
        {ops::quantisation_of(node).element, Scaling::tensor}, Indices{node.list("axes")});
  }
  const Weights& weights = program.weights_of(id);
  for (const WeightSpec& spec : weight_specs(program, id)) {
    const auto weight = weights.find(spec.name);
    if (weight == weights.end()) {
      if (!spec.is_optional) {
        operation.weights.emplace(spec.name, std::nullopt);
      }
      continue;
    }
    const Tensor& value = weight->second.value;
    const bool is_common = node.kind == "const" && judge.is_common(id, value);
    operation.is_setting = node.kind == "const" && !is_common && judge.is_setting(id);
    const bool is_kept = spec.is_setting || is_common || operation.is_setting;
    operation.weights.emplace(spec.name, is_kept ? std::optional{value} : std::nullopt);
  }
  return operation;
}

}  // namespace

Skeleton skeleton_of(const Program& program) {
  const ConstantJudge judge{program};
  Skeleton skeleton;
  std::vector<std::optional<std::size_t>> places(program.nodes.size());
  std::size_t table_size = 0;
  for (const NodeId input : program.inputs) {
    places[input] = table_size++;
    skeleton.inputs.push_back(operation_of(program, input, judge));
  }

  // Graphs are thousands deep, so the way down is kept here and not on the call stack.
  struct Visit {
    NodeId id;
    std::size_t parents_done = 0;
  };
  std::vector<Visit> path;
  const auto begin_visit = [&](NodeId id) {
    if (places[id]) {
      skeleton.tokens.emplace_back(Reference{*places[id]});
    } else {
      path.push_back({id});
    }
  };
  for (const NodeId output : program.outputs) {
    begin_visit(output);
    while (!path.empty()) {
      const NodeId id = path.back().id;
      const NodeIds& parents = program.nodes[id].parents;
      if (path.back().parents_done < parents.size()) {
        begin_visit(parents[path.back().parents_done++]);
      } else {
        skeleton.tokens.emplace_back(operation_of(program, id, judge));
        places[id] = table_size++;
        path.pop_back();
      }
    }
  }
  return skeleton;
}

StackParser::StackParser(const std::vector<Operation>& inputs) {
  for (const Operation& input : inputs) {
    table_.push_back({input, {}});
  }
}

void StackParser::read(const Token& token) {
  if (const auto* const reference = std::get_if<Reference>(&token)) {
    if (reference->index >= table_.size()) {
      fail(error(codes::invalid_parent, "this refers to node ", reference->index,
                 ", but the table has ", counted(std::ssize(table_), "node"), " so far")
               .expecting(text("an index below ", table_.size()), reference->index));
    }
    stack_.push_back(reference->index);
    return;
  }
  const auto& operation = std::get<Operation>(token);
  if (operation.arity > stack_.size()) {
    fail(error(codes::parent_count, operation.node.kind, " takes ",
               counted(static_cast<Index>(operation.arity), "operand"), ", but the stack holds ",
               stack_.size())
             .expecting(operation.arity, stack_.size()));
  }
  table_.push_back({operation, {std::from_range, std::span{stack_}.last(operation.arity)}});
  stack_.resize(stack_.size() - operation.arity);
  stack_.push_back(table_.size() - 1);
}

}  // namespace ulpscope::tokens
