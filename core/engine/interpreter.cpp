#include "engine/interpreter.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <optional>

#include "engine/branches.hpp"
#include "engine/obstacles.hpp"
#include "ops/branch.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// For each node, the last one that needs its value. Outputs are needed past the end.
NodeIds last_uses(const Program& program) {
  NodeIds last_use(program.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    last_use[id] = id;
    for (const NodeId parent : program.nodes[id].parents) {
      last_use[parent] = id;
    }
  }
  for (const NodeId output : program.outputs) {
    last_use[output] = program.nodes.size();
  }
  return last_use;
}

class Interpreter {
 public:
  Interpreter(const Program& program, std::span<const Tensor> arguments,
              const RunSettings& settings)
      : program_{program},
        settings_{settings},
        last_use_{last_uses(program)},
        values_(program.nodes.size()),
        flags_(program.nodes.size()) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values_[program.inputs[i]] = arguments[i];
    }
  }

  void step(NodeId id) {
    const NodeIds& parents = program_.nodes[id].parents;
    if (!values_[id]) {
      Arithmetic arithmetic{settings_.path};
      values_[id] = evaluate_node(program_, id, values_of(parents), arithmetic);
      flags_[id] = arithmetic.flags();
      if (program_.nodes[id].kind == ops::branch_kind) {
        choices_[id] = parents[ops::chosen_operand(*values_[parents[0]], parents.size())];
      }
    }
    if (settings_.observer) {
      settings_.observer(id, *values_[id]);
    }
    release_if_last_use(id, id);
    for (const NodeId parent : parents) {
      release_if_last_use(parent, id);
    }
  }

  Run finish() && {
    std::vector<bool> is_untaken = untaken_nodes(program_, choices_);
    for (NodeId id = 0; id < flags_.size(); ++id) {
      if (is_untaken[id]) {
        flags_[id] = Flags::none;
      }
    }
    return {values_of(program_.outputs), std::move(flags_), std::move(is_untaken)};
  }

 private:
  [[nodiscard]] std::vector<Tensor> values_of(const NodeIds& ids) const {
    std::vector<Tensor> tensors;
    tensors.reserve(ids.size());
    for (const NodeId id : ids) {
      tensors.push_back(*values_[id]);
    }
    return tensors;
  }

  void release_if_last_use(NodeId value, NodeId user) {
    if (last_use_[value] == user) {
      values_[value].reset();
    }
  }

  const Program& program_;
  const RunSettings& settings_;
  NodeIds last_use_;
  std::vector<std::optional<Tensor>> values_;
  std::vector<Flags> flags_;
  BranchChoices choices_;
};

}  // namespace

Flags Run::flags() const {
  return std::accumulate(node_flags.begin(), node_flags.end(), Flags::none,
                         [](Flags all, Flags more) { return all | more; });
}

Outcome<Run> interpret(const CheckedProgram& program, std::span<const Tensor> arguments,
                       const RunSettings& settings) {
  Diagnostics errors = find_obstacles(program);
  if (errors.empty()) {
    errors = check_arguments(program, arguments);
  }
  if (!errors.empty()) {
    return std::unexpected{std::move(errors)};
  }
  Interpreter interpreter{*program, arguments, settings};
  for (NodeId id = 0; id < program->nodes.size(); ++id) {
    if (auto fault = fault_of([&] { interpreter.step(id); })) {
      return refusal(std::move(*fault).at(program->origin_of(id)));
    }
  }
  return std::move(interpreter).finish();
}

Diagnostics check_arguments(const CheckedProgram& program, std::span<const Tensor> arguments) {
  const NodeIds& inputs = program->inputs;
  if (arguments.size() != inputs.size()) {
    return {error(codes::argument_count, "the model takes ",
                  counted(std::ssize(inputs), "argument"), ", but got ", arguments.size())
                .expecting(inputs.size(), arguments.size())};
  }
  Diagnostics errors;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const TensorType& wanted = program->nodes[inputs[i]].type;
    const auto* const assumed =
        std::get_if<Tensor>(program->nodes[inputs[i]].attributes.find("assumed"));
    if (arguments[i].type() != wanted) {
      errors.push_back(error(codes::argument_mismatch, "this input is ", wanted, ", but argument ",
                             i + 1, " of ", inputs.size(), " is ", arguments[i].type())
                           .expecting(wanted, arguments[i].type())
                           .at(program->origin_of(inputs[i])));
    } else if (assumed != nullptr && *assumed != arguments[i]) {
      errors.push_back(error(codes::argument_mismatch, "argument ", i + 1,
                             " decides a shape or the length of a loop, and the model was saved "
                             "for another value of it")
                           .with_fix("convert the original model again, with these inputs")
                           .at(program->origin_of(inputs[i])));
    }
  }
  return errors;
}

Tensor evaluate_node(const Program& program, NodeId id, std::span<const Tensor> operands,
                     Arithmetic& arithmetic) {
  const Node& node = program.nodes[id];
  const Operator& definition = *find_operator(node.kind);
  if (node.type.shape.element_count() == 0 && !definition.computes_when_empty) {
    return Tensor::splat(node.type.element, node.type.shape, Word{});
  }
  try {
    return definition.kernel({node, operands, program.weights_of(id), arithmetic});
  } catch (const std::bad_alloc&) {
    fail(error(codes::out_of_memory, "there is not enough memory to compute this ", node.type));
  }
}

}  // namespace ulpscope
