#include "engine/decisions.hpp"

#include <utility>

#include "engine/cut.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

bool is_argument_as_given(const Program& program, NodeId id) {
  while (operator_of(program.nodes[id]).is_view) {
    id = program.nodes[id].parents[0];
  }
  return program.nodes[id].kind == "input";
}

}  // namespace

bool needs_guard(const Builder& builder, NodeId id, Decision decision) {
  if (decision != Decision::shape && decision != Decision::iterations) {
    return builder.floats_behind(id) != Builder::Floats::none;
  }
  return builder.floats_behind(id) == Builder::Floats::data &&
         !is_argument_as_given(builder.program(), id);
}

std::optional<Tensor> decide(Builder& builder, NodeId id, Decision decision) {
  if (!needs_guard(builder, id, decision)) {
    return builder.value_of(id);
  }
  std::optional<Tensor> value = builder.decided_value_of(id);
  if (value) {
    const std::string name{ops::decision_names[std::to_underlying(decision)]};
    builder.add(ops::guard_kind, {id}, {{"decides", name}, {"expected", *value}});
  }
  return value;
}

void waive_guards(Execution& run, const Program& program) {
  for (const NodeId id : find_guards(program)) {
    run.assume(id, ops::expected_by(program.nodes[id]));
  }
}

std::optional<Divergence> find_divergence(const RunnableProgram& program,
                                          std::span<const Tensor> arguments) {
  const NodeIds guards = find_guards(*program);
  if (guards.empty()) {
    return std::nullopt;
  }
  const RunnableProgram part = check(ancestry_of(*program, program->inputs, guards).program)
                                   .and_then(RunnableProgram::of)
                                   .value();
  Execution run{part, arguments};
  run.ignore_flags();
  for (std::size_t ordinal = 0; const NodeId id : part->outputs) {
    const Node& guard = part->nodes[id];
    run.advance_to(id - 1);
    if (const Tensor& found = run.value(guard.parents[0]); found != ops::expected_by(guard)) {
      return Divergence{ordinal, found};
    }
    ++ordinal;
  }
  return std::nullopt;
}

}  // namespace ulpscope
