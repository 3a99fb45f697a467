#include "analysis/sites.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "analysis/weight_storage.hpp"
#include "engine/costs.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "precision/integer_quantisers.hpp"
#include "precision/roles.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// By origin: the length of the shortest way from a suspect. Each suspect starts behind the last.
std::vector<Index> distances_from(const Program& program, std::span<const OriginId> suspects) {
  constexpr Index step_forward = 2;
  constexpr Index step_back = 3;
  std::vector<std::vector<std::pair<OriginId, Index>>> steps(program.origins->size());
  for (const Node& node : program.nodes) {
    for (const NodeId parent : node.parents) {
      steps[program.nodes[parent].origin].emplace_back(node.origin, step_forward);
      steps[node.origin].emplace_back(program.nodes[parent].origin, step_back);
    }
  }
  std::vector<Index> distances(steps.size(), std::numeric_limits<Index>::max());
  std::set<std::pair<Index, OriginId>> waiting;
  for (const OriginId suspect : suspects) {
    waiting.emplace(std::ssize(waiting) * step_forward, suspect);
  }
  while (!waiting.empty()) {
    const auto [distance, origin] = waiting.extract(waiting.begin()).value();
    if (distance < distances[origin]) {
      distances[origin] = distance;
      for (const auto& [next, length] : steps[origin]) {
        waiting.emplace(distance + length, next);
      }
    }
  }
  return distances;
}

double bytes_of(const Tensor& tensor, const ElementType& type) {
  return static_cast<double>(without_repeats(tensor).element_count()) * type.width() / 8;
}

}  // namespace

std::vector<std::string> own_weights(const Program& program, NodeId id) {
  std::vector<std::string> names;
  const Node& node = program.nodes[id];
  if (node.kind != "const" && node.type.element.is_float()) {
    for (const WeightSpec& spec : weight_specs(program, id)) {
      if (!spec.is_setting && program.weights_of(id).contains(spec.name)) {
        names.emplace_back(spec.name);
      }
    }
  }
  return names;
}

std::string name_of(const Origins& origins, const Site& site) {
  return text(name_text(origins[site.origin].name), site.weight.empty() ? "" : ".", site.weight);
}

std::vector<Site> sites_near(const Program& program, std::span<const OriginId> suspects) {
  std::vector<Site> sites;
  std::set<std::pair<OriginId, std::string>> seen;
  const auto add = [&](OriginId origin, const std::string& weight) {
    if (seen.emplace(origin, weight).second) {
      sites.push_back({origin, weight});
    }
  };
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (touches_floats(program, node)) {
      add(node.origin, "");
    }
    for (const std::string& weight : own_weights(program, id)) {
      add(node.origin, weight);
    }
  }
  for (const IntegerQuantiser& quantiser : find_integer_quantisers(program)) {
    add(program.nodes[quantiser.clamp].origin, text(unquantised_part));
  }
  const std::vector<Index> distances = distances_from(program, suspects);
  std::ranges::stable_sort(sites, {}, [&](const Site& site) {
    return std::pair{!site.is_quantiser(), distances[site.origin]};
  });
  return sites;
}

Cost cost_of(const Program& program, const Treatments& treatments) {
  const Roles roles{program};
  Cost cost;
  std::vector<bool> is_counted(program.nodes.size());
  for (const ReadWeight& weight : find_read_weights(program)) {
    if (!weight.is_argument) {
      cost.weight_bytes += stored_bytes(weight, treatments);
      is_counted[weight.holder] = true;
    }
  }
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (!node.type.element.is_float()) {
      // Narrow integers are quantised weights. Wider ones are shapes and indices.
      const ElementType& type = node.type.element;
      if (node.kind == "const" && roles.is_result(id) && type.is_integer() && type.width() <= 16) {
        cost.weight_bytes += bytes_of(program.weights_of(id).at("value").value, type);
      }
      continue;
    }
    const Format& declared = node.type.element.format();
    const Treatment& treatment = treatments[node.origin];
    const Weights& weights = program.weights_of(id);
    if (node.kind == "const" && roles.is_result(id) && !is_counted[id]) {
      cost.weight_bytes += bytes_of(weights.at("value").value, treatment.stored(declared));
    }
    for (const std::string& name : own_weights(program, id)) {
      if (name != "weight" || !is_counted[id]) {
        cost.weight_bytes += bytes_of(weights.at(name).value, treatment.weight(declared, name));
      }
    }
    if (const auto terms = product_terms(program, node)) {
      const double multiply_adds =
          static_cast<double>(node.type.shape.element_count()) * static_cast<double>(*terms);
      cost.multiply_adds += multiply_adds;
      cost.kept_multiply_adds += treatment.is_kept ? multiply_adds : 0;
    }
  }
  return cost;
}

}  // namespace ulpscope
