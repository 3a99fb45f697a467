#include "engine/stacks.hpp"

#include <algorithm>
#include <optional>

#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "ops/branch.hpp"
#include "ops/factors.hpp"
#include "ops/footprint.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// Of the values that a run of a stack holds at one time.
constexpr Index most_stacked_elements = Index{1} << 23;
/// More would not amortise anything further, and a fault has them all run again.
constexpr Index most_stacked_samples = 256;

Index stack_size(const Program& program) {
  const std::vector<bool> is_constant = find_constants(program);
  const NodeIds last_use = find_last_uses(program);
  Indices freed_after(program.nodes.size());
  Index held = 0;
  Index peak = 1;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    // Which flags count depends on the branch that each sample takes.
    if (node.kind == ops::branch_kind) {
      return 1;
    }
    const Index elements = is_constant[id] ? 0 : node.type.shape.element_count();
    held += elements;
    freed_after[last_use[id]] += elements;
    peak = std::max(peak, held);
    held -= freed_after[id];
  }
  return std::clamp<Index>(most_stacked_elements / peak, 1, most_stacked_samples);
}

Tensor stacked(std::span<const Tensor> values) {
  const Shape row = Shape{1} + values[0].shape();
  return concatenate(mapped(values, [&](const Tensor& value) { return reshape(value, row); }), 0);
}

Stack stack_of(const SampleOutputs& samples, std::size_t first, std::size_t count) {
  Stack stack{first, static_cast<Index>(count), samples[first]};
  for (std::size_t input = 0; count > 1 && input < stack.arguments.size(); ++input) {
    const std::vector<Tensor> values =
        mapped(std::span{samples}.subspan(first, count),
               [&](const std::vector<Tensor>& arguments) { return arguments[input]; });
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end()) {
      stack.arguments[input] = stacked(values);
    }
  }
  return stack;
}

/// One node, on operands of which at least one is stacked.
class StackedCall {
 public:
  StackedCall(const Program& program, NodeId id, std::span<const Tensor> operands, Index count)
      : program_{program}, id_{id}, node_{program.nodes[id]}, operands_{operands}, count_{count} {}

  Tensor evaluate(Arithmetic& arithmetic) const {
    const Shape shape = Shape{count_} + node_.type.shape;
    if (node_.kind == "reshape" || node_.kind == "flatten") {
      return reshape(operands_[0], shape);
    }
    // A draw depends on the element's place in the tensor.
    const bool draws = node_.arithmetic.rounding.choice == RoundingRule::Choice::stochastic;
    if (const auto call = draws || shares_scales() ? std::nullopt : as_one_call()) {
      const Program& program = call->program;
      return reshape(evaluate_node(program, operands_.size(), call->operands, arithmetic), shape);
    }
    return one_by_one(arithmetic);
  }

 private:
  /// The node for all the samples, after an input for each of its operands.
  struct WideCall {
    Program program;
    std::vector<Tensor> operands;
  };

  [[nodiscard]] const Node& parent(std::size_t operand) const {
    return program_.nodes[node_.parents[operand]];
  }
  [[nodiscard]] bool varies(std::size_t operand) const {
    return is_stacked(parent(operand), operands_[operand]);
  }

  /// Whether a product on a device would take one scale from the values of several samples.
  [[nodiscard]] bool shares_scales() const {
    return std::ranges::any_of(ops::quantised_operands(program_, node_), [](const auto& operand) {
      return !operand.quantisation.is_by_line();
    });
  }

  [[nodiscard]] std::optional<WideCall> as_one_call() const {
    if (operator_of(node_).is_elementwise) {
      return by_elements();
    }
    return along_first_axis().or_else([this] { return along_new_axis(); });
  }

  [[nodiscard]] std::optional<WideCall> by_elements() const {
    const Shape shape = Shape{count_} + node_.type.shape;
    std::vector<Tensor> operands{std::from_range, operands_};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (parent(i).type.shape == node_.type.shape) {
        operands[i] = broadcast(operands[i], shape);
      } else if (operands[i].rank() > 0) {
        return std::nullopt;
      }
    }
    return widened(std::move(operands), shape);
  }

  /// The samples follow one another on the first axis, as in a model whose batch is open.
  [[nodiscard]] std::optional<WideCall> along_first_axis() const {
    const auto joined_shape = [this](const Shape& shape) {
      return shape.with(0, count_ * shape[0]);
    };
    std::vector<Tensor> operands{std::from_range, operands_};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (node_.type.shape.rank() == 0 || (varies(i) && parent(i).type.shape.rank() == 0)) {
        return std::nullopt;
      }
      if (varies(i)) {
        operands[i] = reshape(operands[i], joined_shape(parent(i).type.shape));
      }
    }
    return if_samples_stay_apart(widened(std::move(operands), joined_shape(node_.type.shape)));
  }

  /// For a product that counts its axes from the end, such as that of a vector and a matrix.
  [[nodiscard]] std::optional<WideCall> along_new_axis() const {
    const auto summed_axes = operator_of(node_).summed_axes;
    if (summed_axes == nullptr) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Index rank = parent(i).type.shape.rank();
      if (varies(i) &&
          summed_axes(node_, i, rank + 1) !=
              mapped(summed_axes(node_, i, rank), [](Index axis) { return axis + 1; })) {
        return std::nullopt;
      }
    }
    return if_samples_stay_apart(
        widened({std::from_range, operands_}, Shape{count_} + node_.type.shape));
  }

  [[nodiscard]] WideCall widened(std::vector<Tensor> operands, const Shape& shape) const {
    Program program{.origins = program_.origins};
    Node node = node_;
    for (NodeId i = 0; i < operands.size(); ++i) {
      program.nodes.push_back({.kind = "input", .type = operands[i].type(), .origin = node.origin});
      node.parents[i] = i;
    }
    node.type.shape = shape;
    program.nodes.push_back(std::move(node));
    program.payload[operands.size()] = program_.weights_of(id_);
    return {std::move(program), std::move(operands)};
  }

  /// The operator's own rules must say that the shapes agree, and that the part of the result which
  /// stands for a sample comes from that sample's part of each stacked operand.
  [[nodiscard]] std::optional<WideCall> if_samples_stay_apart(WideCall call) const {
    const Node& node = call.program.nodes.back();
    const Operator& definition = operator_of(node);
    bool has_its_shape = false;
    if (definition.footprint == nullptr || fault_of([&] {
          const std::vector<TensorType> types = operand_types(call.program, node);
          has_its_shape = infer_shape(definition, {node, node.kind, types}) == node.type.shape;
        })) {
      return std::nullopt;
    }
    const bool is_apart =
        has_its_shape && reads_own_part(call, 0) && reads_own_part(call, count_ - 1);
    return is_apart ? std::optional{std::move(call)} : std::nullopt;
  }

  [[nodiscard]] bool reads_own_part(const WideCall& call, Index sample) const {
    const auto part_of = [&](const Shape& shape) {
      return Interval{sample * (shape[0] / count_), shape[0] / count_};
    };
    const Shape& shape = call.program.nodes.back().type.shape;
    Box wanted = whole_box(shape);
    wanted[0] = part_of(shape);
    const Footprint found = footprint_of(call.program, operands_.size(), wanted);
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (varies(i) && found.operands[i][0] != part_of(call.operands[i].shape())) {
        return false;
      }
    }
    return found.result == wanted;
  }

  Tensor one_by_one(Arithmetic& arithmetic) const {
    std::vector<Tensor> results;
    std::vector<Tensor> operands{std::from_range, operands_};
    for (Index sample = 0; sample < count_; ++sample) {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        operands[i] = sample_of(parent(i), operands_[i], sample);
      }
      // Each sample's draws are counted from the start.
      Arithmetic own = arithmetic;
      results.push_back(evaluate_node(program_, id_, operands, own));
      arithmetic.raise(own.flags());
    }
    return stacked(results);
  }

  const Program& program_;
  NodeId id_;
  const Node& node_;
  std::span<const Tensor> operands_;
  Index count_;
};

}  // namespace

SampleOutputs Stack::split(const Program& program, const NodeIds& ids,
                           std::span<const Tensor> values) const {
  SampleOutputs samples(count);
  for (Index sample = 0; sample < count; ++sample) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      samples[sample].push_back(sample_of(program.nodes[ids[i]], values[i], sample));
    }
  }
  return samples;
}

Tensor sample_of(const Node& node, const Tensor& value, Index sample) {
  if (!is_stacked(node, value)) {
    return value;
  }
  Layout layout = value.layout().between(1, value.rank());
  layout.offset = value.layout().offset + (sample * value.layout().strides[0]);
  return value.view(std::move(layout));
}

void for_each_stack(const Program& program, const SampleOutputs& samples,
                    const std::function<void(const Stack&)>& work) {
  const auto size = static_cast<std::size_t>(samples.size() > 1 ? stack_size(program) : 1);
  for (std::size_t first = 0; first < samples.size(); first += size) {
    const std::size_t count = std::min(size, samples.size() - first);
    if (count == 1 || fault_of([&] { work(stack_of(samples, first, count)); })) {
      for (std::size_t sample = first; sample < first + count; ++sample) {
        work(stack_of(samples, sample, 1));
      }
    }
  }
}

Tensor evaluate_for_stack(const Program& program, NodeId id, std::span<const Tensor> operands,
                          Arithmetic& arithmetic) {
  const Node& node = program.nodes[id];
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (is_stacked(program.nodes[node.parents[i]], operands[i])) {
      const Index count = operands[i].shape()[0];
      const bool is_empty =
          node.type.shape.element_count() == 0 && !operator_of(node).computes_when_empty;
      return is_empty ? Tensor::splat(node.type.element, node.type.shape, Word{})
                      : StackedCall{program, id, operands, count}.evaluate(arithmetic);
    }
  }
  return evaluate_node(program, id, operands, arithmetic);
}

}  // namespace ulpscope
