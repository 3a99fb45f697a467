#include "engine/deferral.hpp"

#include <algorithm>

#include "engine/node_rules.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "tensor/pieces.hpp"
#include "tensor/supplier.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// A longer chain is computed and held. It bounds the stack, and the work of making a piece again.
constexpr Index most_steps = 64;
/// What is put off must be so many times as large as each operand that it keeps in memory.
constexpr Index least_saving = 8;

Index distinct_count(const Tensor& tensor) { return without_repeats(tensor).element_count(); }

bool draws(const Node& node) {
  return node.arithmetic.rounding.choice == RoundingRule::Choice::stochastic;
}

/// Whether the kernel can do with a part of an operand. Of those that draw, only a product can.
bool takes_part(const Node& node) {
  const Operator& definition = operator_of(node);
  return definition.is_view || (definition.reads_in_pieces && (definition.sums || !draws(node)));
}

/// Whether any piece of the result follows from the same piece of each operand.
bool goes_by_elements(const Operator& definition, const Node& node,
                      std::span<const TensorType> operands) {
  const auto lines_up = [&](const TensorType& operand) { return operand.shape == node.type.shape; };
  const auto is_scalar = [](const TensorType& operand) { return operand.shape.rank() == 0; };
  // A kernel of several steps may draw for some of its elements, or for scalars.
  return definition.is_elementwise && (!draws(node) || definition.converts) &&
         (definition.may_stop == nullptr || !definition.may_stop(node)) &&
         std::ranges::any_of(operands, lines_up) && std::ranges::all_of(operands, [&](auto& each) {
           return lines_up(each) || is_scalar(each);
         });
}

bool is_worth_deferring(const Call& call) {
  const Index count = call.shape().element_count();
  const auto is_cheap = [&](const Tensor& operand) {
    return operand.is_deferred() ? count > operand.supplier()->cache()->few_words()
                                 : distinct_count(operand) <= count / least_saving;
  };
  return steps_of(call.operands) < most_steps && std::ranges::all_of(call.operands, is_cheap);
}

Tensor call_at_once(const Operator& definition, const Call& call) {
  if (definition.reads_in_pieces && !call.arithmetic.is_recording()) {
    return definition.kernel(call);
  }
  const std::vector<Tensor> operands = mapped(call.operands, &Tensor::loaded);
  return definition.kernel({call.node, operands, call.weights, call.arithmetic});
}

bool is_deferred_source(const Program& program, NodeId id) {
  const Node& node = program.nodes[id];
  if (node.kind == "input") {
    // A module may take its weights as arguments, and one of this size is left in its file.
    return node.type.shape.element_count() > PieceCache{}.piece_size();
  }
  const Weights& weights = program.weights_of(id);
  return node.kind == "const" && !weights.empty() && weights.begin()->second.value.is_deferred();
}

/// Whether the result is deferred if the operands are.
bool passes_pieces_on(const Program& program, const Node& node) {
  const Operator& definition = operator_of(node);
  return (takes_part(node) && node.parents.size() == 1 && !definition.sums) ||
         goes_by_elements(definition, node, operand_types(program, node));
}

}  // namespace

Tensor call_with_deferred(const Operator& definition, const Call& call) {
  if (call.arithmetic.is_recording()) {
    return call_at_once(definition, call);
  }
  if (definition.is_view) {
    return definition.kernel(call);
  }
  if (definition.sums || !is_worth_deferring(call)) {
    return call_at_once(definition, call);
  }
  // What is put off outlives the program's nodes, and so has copies.
  const std::vector<Tensor> operands{std::from_range, call.operands};
  if (goes_by_elements(definition, call.node, mapped(operands, &Tensor::type))) {
    return call.arithmetic.in_pieces(
        operands, call.element(),
        [&definition, node = call.node](Arithmetic& arithmetic, std::span<const Tensor> pieces) {
          return definition.kernel({node, pieces, {}, arithmetic});
        });
  }
  const Arithmetic fresh = call.arithmetic;
  Tensor value = call_at_once(definition, call);
  // A few rows of a table cost less to hold than to pick again.
  const auto is_larger = [&](const Tensor& operand) {
    return distinct_count(operand) > distinct_count(value);
  };
  if (value.is_deferred() || std::ranges::any_of(operands, is_larger)) {
    return value;
  }
  return remade(value, operands,
                [&definition, node = call.node, weights = call.weights, operands, fresh] {
                  Arithmetic arithmetic = fresh;
                  arithmetic.raise(Flags::all);
                  return call_at_once(definition, {node, operands, weights, arithmetic});
                });
}

std::vector<Streaming> find_streaming(const Program& program) {
  std::vector<Streaming> values(program.nodes.size());
  const auto is_in_pieces = [&](NodeId id) { return values[id].is_made_in_pieces; };
  for (NodeId id = 0; id < values.size(); ++id) {
    const Node& node = program.nodes[id];
    values[id].is_made_in_pieces =
        is_deferred_source(program, id) ||
        (std::ranges::any_of(node.parents, is_in_pieces) && passes_pieces_on(program, node));
  }
  for (const NodeId output : program.outputs) {
    values[output].needed_whole_by = output;
  }
  for (NodeId id = values.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (std::ranges::none_of(node.parents, is_in_pieces)) {
      continue;
    }
    const bool is_as_large = std::ranges::all_of(node.parents, [&](NodeId parent) {
      return program.nodes[parent].type.shape.element_count() <= node.type.shape.element_count();
    });
    std::optional<NodeId> reader = takes_part(node) ? std::nullopt : std::optional{id};
    if (values[id].is_made_in_pieces && is_as_large) {
      reader = values[id].needed_whole_by;
    }
    for (const NodeId parent : node.parents) {
      values[parent].needed_whole_by = reader ? reader : values[parent].needed_whole_by;
    }
  }
  return values;
}

}  // namespace ulpscope
