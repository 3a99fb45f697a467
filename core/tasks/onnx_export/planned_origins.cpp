#include "tasks/onnx_export/planned_origins.hpp"

#include "engine/cut.hpp"
#include "engine/interpreter.hpp"
#include "ops/formulas.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "tensor/movement.hpp"

namespace ulpscope::onnx {
namespace {

/// Unlike a run's output, it stays deferred where it can.
Tensor constant_value(const Program& program, NodeId id) {
  const Program needed = ancestry_of(program, {}, {id}).program;
  std::vector<Tensor> values;
  for (NodeId step = 0; step < needed.nodes.size(); ++step) {
    const Node& node = needed.nodes[step];
    const std::vector<Tensor> operands =
        mapped(node.parents, [&](NodeId at) { return values[at]; });
    Arithmetic arithmetic{node.arithmetic};
    arithmetic.raise(Flags::all);
    values.push_back(evaluate_node(needed, step, operands, arithmetic));
  }
  return values[needed.outputs[0]];
}

/// For a constant that no sample reads. As in a plan, the ends of its type stay the ends, and so do
/// those of float32 where an exporter wrote them in float64.
Tensor stored_unseen(const Tensor& declared, const Format& format) {
  const Format& own = declared.element_type().format();
  Tensor stored = retyped(declared, format);
  for (const Format& asked : {own, formats::float32}) {
    if (declared.is_deferred() || format.holds(asked) || !own.holds(asked)) {
      continue;
    }
    for (const bool negative : {false, true}) {
      const Tensor end = retyped(Tensor::scalar(asked, asked.largest(negative)), own);
      stored = select(Arithmetic{}.compare(declared, Comparison::equal, end),
                      Tensor::scalar(format, format.largest(negative)), stored);
    }
  }
  return stored;
}

}  // namespace

Tensor retyped(const Tensor& x, const Format& format) {
  // With every flag raised, none is looked for.
  Arithmetic arithmetic;
  arithmetic.raise(Flags::all);
  return ops::in_type(arithmetic, x, format);
}

PlannedOrigins::PlannedOrigins(const Program& planned, const Treatments& treatments)
    : planned_{planned}, treatments_{treatments}, nodes_(treatments.size()) {
  for (NodeId id = 0; id < planned.nodes.size(); ++id) {
    nodes_[planned.nodes[id].origin].push_back(id);
  }
}

Tensor PlannedOrigins::constant(OriginId id, const Tensor& declared, const Format& stored) const {
  for (const NodeId own : nodes_[id]) {
    if (const Node& node = planned_.nodes[own];
        node.kind == "const" && node.type.element.is_float()) {
      return retyped(planned_.weights_of(own).at("value").value, stored);
    }
  }
  return stored_unseen(declared, stored);
}

std::optional<PlannedOrigins::Operand> PlannedOrigins::quantised_operand(
    OriginId id, std::size_t operand) const {
  for (const NodeId own : nodes_[id]) {
    if (!is_product(planned_.nodes[own]) && planned_.nodes[own].kind != "ulpscope.gather") {
      continue;
    }
    const Node& read = planned_.nodes[planned_.nodes[own].parents[operand]];
    if (read.kind != ops::quantise_kind) {
      break;
    }
    const auto make = [&program = planned_, value = read.parents[0]] {
      return constant_value(program, value);
    };
    return Operand{ops::quantisation_of(read), {read.type.shape, make}};
  }
  return std::nullopt;
}

std::optional<Quantisation> PlannedOrigins::any_quantisation(OriginId id) const {
  for (const NodeId own : nodes_[id]) {
    if (planned_.nodes[own].kind == ops::quantise_kind) {
      return ops::quantisation_of(planned_.nodes[own]);
    }
  }
  return std::nullopt;
}

}  // namespace ulpscope::onnx
