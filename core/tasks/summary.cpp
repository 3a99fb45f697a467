#include "tasks/summary.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/sites.hpp"
#include "codecs/limits.hpp"
#include "engine/costs.hpp"
#include "engine/deferral.hpp"
#include "engine/obstacles.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "precision/integer_quantisers.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

std::vector<NodeSummary> summarise(const std::shared_ptr<const Origins>& origins,
                                   const Program* program) {
  auto nodes = mapped(*origins, [&](const Origin& origin) { return NodeSummary{origin, origins}; });
  if (program == nullptr) {
    return nodes;
  }
  for (const NodeId id : std::views::keys(program->payload)) {
    const OriginId origin = program->nodes[id].origin;
    for (const std::string& weight : own_weights(*program, id)) {
      nodes[origin].weights.push_back(name_of(*origins, {origin, weight}));
    }
  }
  for (const IntegerQuantiser& quantiser : find_integer_quantisers(*program)) {
    const OriginId origin = program->nodes[quantiser.clamp].origin;
    nodes[origin].unquantised = name_of(*origins, {origin, text(unquantised_part)});
  }
  return nodes;
}

/// Of one plan's run. Weights are rounded once for many samples, so they count once.
double seconds_of(const Program& program, Index samples) {
  // Rough rates, with float32 inside the nodes.
  constexpr double multiply_adds_a_second = 1e10;
  constexpr double elements_a_second = 1e8;
  constexpr double nodes_a_second = 1e5;

  const std::vector<bool> is_constant = find_constants(program);
  double seconds = static_cast<double>(program.nodes.size()) / nodes_a_second;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    const auto count = static_cast<double>(node.type.shape.element_count());
    const auto terms = static_cast<double>(product_terms(program, node).value_or(0));
    const double each =
        (operator_of(node).is_view ? 0 : 1 / elements_a_second) + (terms / multiply_adds_a_second);
    seconds += count * each * static_cast<double>(is_constant[id] ? 1 : samples);
  }
  return seconds;
}

Effort effort_of(const Program& program, Index samples) {
  // An element lies in the reference, in the plan's run and in its shadow.
  constexpr double element_bytes = 24;
  // A run frees each value after its last use, so only a few are held at once.
  constexpr double live_values = 6;

  double elements = 0;
  double held_throughout = 0;
  double largest = 0;
  const std::vector<Streaming> streaming = find_streaming(program);
  for (const Node& node : program.nodes) {
    const auto count = static_cast<double>(node.type.shape.element_count());
    // Only the last step of a node of the file is stored and measured.
    const Node* const next = &node == &program.nodes.back() ? nullptr : &node + 1;
    if (next == nullptr || next->origin != node.origin || next->frame != node.frame) {
      elements += count;
      const double held = streaming[&node - program.nodes.data()].is_made_in_pieces ? 0 : count;
      held_throughout += node.parents.empty() ? held : 0;
      largest = std::max(largest, node.parents.empty() ? 0 : held);
    }
  }
  return {seconds_of(program, samples),
          element_bytes * std::min(elements, held_throughout + live_values * largest)};
}

}  // namespace

RecognisedFile recognise_file(Contents contents) {
  const Recognition found = recognise(contents);
  const bool is_legible = found.is_text() && contents.size() <= max_bytes_read_whole;
  return {found, is_legible && claims_to_be_plan(contents.whole())};
}

ModelStatus status_of(const Source& source) {
  const Model& model = source.model();
  if (model.program && find_obstacles(*model.program).empty()) {
    return ModelStatus::runnable;
  }
  if (model.is_valid()) {
    return ModelStatus::valid;
  }
  // Missing weights are no fault of the model's either, and fetching them would not help.
  const auto is_beyond_us = [](const Diagnostic& said) {
    return said.severity == Severity::error &&
           (said.code == codes::unsupported || said.code == codes::unsupported_type);
  };
  const auto is_fault = [&](const Diagnostic& said) {
    return said.severity == Severity::error && !is_beyond_us(said) &&
           said.code != codes::missing_file;
  };
  const bool is_unsupported = std::ranges::any_of(model.diagnostics, is_beyond_us) &&
                              std::ranges::none_of(model.diagnostics, is_fault);
  return is_unsupported ? ModelStatus::unsupported : ModelStatus::invalid;
}

std::vector<std::string> open_dimensions(const Source& source) {
  return symbols_of(source.model().is_valid() ? source.parameters() : std::vector<Parameter>{});
}

Diagnostics remarks_on_runs(const Model& model) {
  Diagnostics remarks = model.diagnostics;
  std::erase_if(remarks, [](const Diagnostic& said) {
    return said.code == codes::awaits_inputs || said.code == codes::assumed_extent;
  });
  return remarks;
}

Diagnostics remarks_on_analyses(const Model& model) {
  Diagnostics remarks = remarks_on_runs(model);
  std::erase_if(remarks, [](const Diagnostic& said) {
    return said.code == codes::torchlean_refuses || said.code == codes::torchlean_differs;
  });
  return remarks;
}

std::vector<NodeSummary> summarise_nodes(const Model& model) {
  return summarise(model.origins, model.program ? &**model.program : nullptr);
}

Outcome<Preview> preview(const Source& source, const InputRequest& request) {
  return prepare(source, request, LabelUse::ignored).transform([](const Prepared& prepared) {
    const Program& program = *prepared.program;
    Preview seen{.nodes = summarise(program.origins, &program),
                 .effort = effort_of(program, prepared.report.sample_count),
                 .inputs = prepared.report};
    for (const InputUse& input : prepared.report.inputs) {
      if (input.type.element.is_float()) {
        seen.float_inputs.push_back(input.name);
      }
    }
    return seen;
  });
}

}  // namespace ulpscope
