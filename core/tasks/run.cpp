#include "tasks/run.hpp"

#include <algorithm>
#include <map>

#include "codecs/onnx/reader.hpp"
#include "codecs/stablehlo/reader.hpp"
#include "engine/execution.hpp"
#include "engine/stacks.hpp"
#include "ops/table.hpp"
#include "precision/apply.hpp"

namespace ulpscope {
namespace {

/// What the runs of all the samples gave.
class Harvest {
 public:
  [[nodiscard]] std::size_t count() const { return outputs_.size(); }

  void add(const Program& program, const Stack& stack, const Run& run) {
    outputs_.append_range(stack.split(program, program.outputs, run.outputs));
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      if (run.node_flags[id] != Flags::none) {
        raised_[program.nodes[id].origin] |= run.node_flags[id];
      }
    }
  }

  [[nodiscard]] RunReport report(const Origins& origins, const InputReport& inputs) const {
    RunReport report{
        .outputs = join_outputs(outputs_, inputs.batching), .flags = Flags::none, .inputs = inputs};
    for (const auto& [origin, flags] : raised_) {
      report.flags |= flags;
      report.node_flags.push_back({origins[origin].name, flags});
    }
    return report;
  }

 private:
  SampleOutputs outputs_;
  std::map<OriginId, Flags> raised_;
};

/// Such as a product of float64 operands with a float32 result, which runtimes round at the end.
bool has_narrowing_product(const Program& program) {
  return std::ranges::any_of(program.nodes, [&](const Node& node) {
    return is_product(node) && node.type.element.is_float() &&
           !node.type.element.format().holds(program.nodes[node.parents[0]].type.element.format());
  });
}

/// Such a cast tells of 16-bit floats also where the model awaits its inputs, or takes no branch.
bool casts_to_16_bits(const onnx::Place& place) {
  if (place.node == nullptr || place.node->op_type != "Cast") {
    return false;
  }
  const auto to = place.node->attributes.find("to");
  const auto names = [&](const Format& format) {
    return std::ranges::contains(to->second.whole_numbers, onnx::data_type_of(format));
  };
  return to != place.node->attributes.end() &&
         (names(formats::float16) || names(formats::bfloat16));
}

}  // namespace

Plan default_plan(const Source& source) {
  // An artifact or a formula states every rounding. These two formats leave the inside of a node
  // to the runtime, and none sums in 16 bits.
  const std::vector<onnx::Place>* const places = onnx::places_of(source);
  const bool leaves_nodes_open = stablehlo::is_module(source) || places != nullptr;
  const Model& model = source.model();
  const bool narrows = has_narrow_floats(*model.origins) ||
                       (places != nullptr && std::ranges::any_of(*places, casts_to_16_bits)) ||
                       (model.program && has_narrowing_product(**model.program));
  return parse_plan(leaves_nodes_open && narrows ? "declared,compute=float32" : "declared");
}

Outcome<RunReport> run_model(const Source& source, const InputRequest& inputs, const Plan& plan) {
  const Outcome<Prepared> prepared = prepare(source, inputs, LabelUse::ignored, Leader{plan});
  if (!prepared) {
    return std::unexpected{prepared.error()};
  }
  Harvest harvest;
  std::optional<Diagnostic> fault;
  while (harvest.count() < prepared->samples.size() && !fault) {
    const Outcome<RunnableProgram> planned =
        apply_plan(program_of(*prepared, harvest.count()), plan).and_then(RunnableProgram::of);
    if (!planned) {
      return std::unexpected{planned.error()};
    }
    const SampleOutputs& samples = prepared->variants.empty()
                                       ? prepared->samples
                                       : SampleOutputs{prepared->samples[harvest.count()]};
    fault = fault_of([&] {
      for_each_stack(**planned, samples, [&](const Stack& stack) {
        harvest.add(**planned, stack, Execution{*planned, stack.arguments}.finish());
      });
    });
  }
  if (fault) {
    fault->message +=
        prepared->samples.size() > 1 ? text(" (in sample ", harvest.count(), ")") : "";
    Diagnostics errors{std::move(*fault)};
    errors.append_range(prepared->report.notes);
    if (prepared->report.source == InputSource::stored) {
      errors.push_back(note(codes::input_reading, "the model ran on the arguments stored in it"));
    }
    return std::unexpected{std::move(errors)};
  }
  return harvest.report(*prepared->program->origins, prepared->report);
}

}  // namespace ulpscope
