#include "tasks/inspect.hpp"

#include "analysis/stops.hpp"
#include "engine/execution.hpp"
#include "precision/unrounded.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope {
namespace {

template <class Result, class Work>
Outcome<Result> inspect(const Source& source, const InspectedRun& run, const std::string& name,
                        Work work) {
  return prepare(source, run.inputs, LabelUse::ignored).and_then([&](const Prepared& prepared) {
    const CheckedProgram& program = prepared.program;
    const auto to_run = run.is_reference ? reference_to_run : plan_to_run;
    return to_run(program, run.plan).and_then([&](const Planned& planned) {
      const NodeId node = find_result(*program, planned, name);
      return outcome_of([&]() -> Outcome<Result> { return work(prepared, planned, node); });
    });
  });
}

}  // namespace

NodeId find_result(const Program& program, const Planned& planned, const std::string& name) {
  std::optional<NodeId> found;
  std::vector<std::string> known;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    if (planned.stored[id]) {
      known.push_back(name_text(program.origin_of(id).name));
      found = known.back() == name && (!found || program.nodes[*found].frame) ? id : found;
    }
  }
  if (!found) {
    throw ArgumentError{text("no node called ", in_quotes(name), " has a value in this run",
                             did_you_mean(name, known))};
  }
  return *found;
}

Outcome<NodeValue> node_value(const Source& source, const InspectedRun& run,
                              const std::string& node) {
  const auto work = [](const Prepared& prepared, const Planned& planned, NodeId id) {
    const std::vector<Tensor> values =
        mapped(prepared.samples, [&](const std::vector<Tensor>& arguments) {
          return Execution{planned.program, arguments}.advance_to(*planned.stored[id]);
        });
    return NodeValue{join_samples(values, prepared.report.batching)};
  };
  return inspect<NodeValue>(source, run, node, work);
}

Outcome<ElementReport> explain(const Source& source, const InspectedRun& run,
                               const std::string& node, Index index) {
  const auto work = [&](const Prepared& prepared, const Planned& planned, NodeId id) {
    const Program& program = *prepared.program;
    const Index count = program.nodes[id].type.shape.element_count();
    if (const Index total = count * std::ssize(prepared.samples); index >= total) {
      throw ArgumentError{text(in_quotes(node), " has ", counted(total, "element"),
                               ", so none at the index ", index)};
    }
    return ElementReport{
        program.origins,
        explain_element(program, planned, prepared.samples[index / count], id, index % count)};
  };
  return inspect<ElementReport>(source, run, node, work);
}

}  // namespace ulpscope
