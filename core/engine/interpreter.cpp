#include "engine/interpreter.hpp"

#include <algorithm>
#include <new>
#include <numeric>

#include "engine/deferral.hpp"
#include "engine/execution.hpp"
#include "engine/obstacles.hpp"
#include "graph/limits.hpp"
#include "ops/table.hpp"

namespace ulpscope {

Flags Run::flags() const {
  return std::accumulate(node_flags.begin(), node_flags.end(), Flags::none,
                         [](Flags all, Flags more) { return all | more; });
}

Outcome<Run> interpret(const CheckedProgram& program, std::span<const Tensor> arguments,
                       Path path) {
  const Outcome<RunnableProgram> runnable = RunnableProgram::of(program);
  Diagnostics errors = runnable ? check_arguments(program, arguments) : runnable.error();
  if (!errors.empty()) {
    return std::unexpected{std::move(errors)};
  }
  Run run;
  if (auto fault = fault_of([&] { run = Execution{*runnable, arguments, path}.finish(); })) {
    return refusal(std::move(*fault));
  }
  return run;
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
  const Operator& definition = operator_of(node);
  if (node.type.shape.element_count() == 0 && !definition.computes_when_empty) {
    return Tensor::splat(node.type.element, node.type.shape, Word{});
  }
  try {
    const Call call{node, operands, program.weights_of(id), arithmetic};
    return std::ranges::any_of(operands, &Tensor::is_deferred)
               ? call_with_deferred(definition, call)
               : definition.kernel(call);
  } catch (const std::bad_alloc&) {
    fail(no_memory_to("compute", node.type));
  }
}

}  // namespace ulpscope
