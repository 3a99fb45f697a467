#include "tasks/summary.hpp"

#include <algorithm>

#include "analysis/sites.hpp"
#include "engine/obstacles.hpp"
#include "precision/roles.hpp"

namespace ulpscope {
namespace {

std::vector<NodeSummary> summarise(const std::shared_ptr<const Origins>& origins,
                                   const Program* program) {
  std::vector<NodeSummary> nodes;
  for (const Origin& origin : *origins) {
    nodes.push_back({origin, origins});
  }
  for (NodeId id = 0; program != nullptr && id < program->nodes.size(); ++id) {
    const OriginId origin = program->nodes[id].origin;
    for (const std::string& weight : own_weights(*program, id)) {
      nodes[origin].weights.push_back(name_of(*origins, {origin, weight}));
    }
  }
  return nodes;
}

Effort effort_of(const Program& program, Index samples) {
  // Rough rates for one plan, with the reference beside it and every node measured.
  constexpr double multiply_adds_a_second = 5e8;
  constexpr double elements_a_second = 5e6;
  // An element lies in the reference, in the plan's run and in its shadow.
  constexpr double element_bytes = 24;
  // A run frees each value after its last use, so only a few are held at once.
  constexpr double live_values = 6;

  const Roles roles{program};
  double elements = 0;
  double held_throughout = 0;
  double largest = 0;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    const auto count =
        static_cast<double>(roles.is_result(id) ? node.type.shape.element_count() : 0);
    elements += count;
    if (node.parents.empty()) {
      held_throughout += count;
    } else {
      largest = std::max(largest, count);
    }
  }
  const double multiply_adds = cost_of(program, treatments_of(program, {})).multiply_adds;
  const double seconds = elements / elements_a_second + multiply_adds / multiply_adds_a_second;
  return {seconds * static_cast<double>(samples),
          element_bytes * std::min(elements, held_throughout + live_values * largest)};
}

}  // namespace

RecognisedFile recognise_file(std::string_view bytes) {
  const Recognition found = recognise(bytes);
  return {found, found.is_text() && claims_to_be_plan(bytes)};
}

ModelStatus status_of(const Source& source) {
  const Model& model = source.model();
  if (model.program && find_obstacles(*model.program).empty()) {
    return ModelStatus::runnable;
  }
  return model.is_valid() ? ModelStatus::valid : ModelStatus::invalid;
}

std::vector<std::string> open_dimensions(const Source& source) {
  return symbols_of(source.model().is_valid() ? source.parameters() : std::vector<Parameter>{});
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
