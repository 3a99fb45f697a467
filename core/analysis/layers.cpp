#include "analysis/layers.hpp"

#include <algorithm>
#include <map>

#include "analysis/verdict/error_limit.hpp"
#include "graph/dataflow.hpp"
#include "ops/table.hpp"
#include "precision/integer_quantisers.hpp"
#include "precision/weight_roles.hpp"

namespace ulpscope {
namespace {

/// Up to this many nodes that lie in no module are each a layer of their own.
constexpr Index most_lone_nodes = 64;

/// What the plan does to one node of the file.
struct LoweredNode {
  bool is_lowered = false;
  /// A product with a weight, or a quantiser. A layer has no more than one.
  bool is_main = false;
  Index weight_count = 0;
};

/// Float32 takes half the time of float64, and its errors vanish beside those of 16 bits.
bool is_float32_wide(const Program& program, const Treatments& lowered) {
  constexpr int most_bits = 14;
  return least_precision(program, lowered) <= most_bits &&
         std::ranges::none_of(
             program.inputs,
             [&](NodeId input) { return program.nodes[input].type.element == formats::float64; }) &&
         !program.inputs.empty();
}

bool rounds_more(const Program& program, const Node& node, const Treatment& lowered,
                 const Treatment& spared) {
  const auto is_narrower_for = [&](const ElementType& element) {
    if (!element.is_float()) {
      return false;
    }
    const Format wide = spared.stored(element.format());
    return !lowered.stored(element.format()).holds(wide) ||
           !lowered.working(element.format()).holds(wide);
  };
  const ArithmeticSettings settings = lowered.arithmetic();
  return is_narrower_for(node.type.element) ||
         std::ranges::any_of(
             node.parents,
             [&](NodeId parent) { return is_narrower_for(program.nodes[parent].type.element); }) ||
         settings.rounding != RoundingRule{} || (has_sums(node) && settings.sums != SumRule{});
}

void add_product(const Program& program, NodeId id, const WeightRoles& roles,
                 const Treatment& treatment, LoweredNode& found) {
  const Node& node = program.nodes[id];
  const bool has_weight = roles.has_weight(node);
  const bool is_reached = has_weight || !treatment.precision.needs_weights;
  const auto add_operand = [&](bool is_weight, Index count) {
    found.is_lowered |= is_reached && treatment.quantisation(is_weight).has_value();
    // A loop multiplies by the same weight again.
    if (is_weight && has_weight) {
      found.weight_count = (node.frame == nullptr ? found.weight_count : 0) + count;
    }
  };
  found.is_main |= has_weight;
  for (std::size_t operand = 0; operand < std::min<std::size_t>(node.parents.size(), 2);
       ++operand) {
    add_operand(roles.is_weight(node, operand, treatment.precision),
                program.nodes[node.parents[operand]].type.shape.element_count());
  }
  const Weights& own = program.weights_of(id);
  if (const auto weight = own.find("weight"); weight != own.end()) {
    add_operand(true, weight->second.value.element_count());
  }
}

/// By origin. Inputs and constants are left out, since each node rounds what it reads.
std::vector<LoweredNode> find_lowered(const Program& program, const Treatments& lowered,
                                      const Treatments& spared) {
  std::vector<LoweredNode> found(lowered.size());
  const WeightRoles roles{program};
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (node.kind == "input" || node.kind == "const" || !touches_floats(program, node)) {
      continue;
    }
    LoweredNode& own = found[node.origin];
    own.is_lowered |= rounds_more(program, node, lowered[node.origin], spared[node.origin]);
    if (is_product(node)) {
      add_product(program, id, roles, lowered[node.origin], own);
    }
    if (lowered[node.origin].table_quantisation() && reads_table(program, node)) {
      own.is_lowered = own.is_main = true;
      own.weight_count = program.nodes[node.parents[0]].type.shape.element_count();
    }
    if (spared[node.origin].is_unquantised && !lowered[node.origin].is_unquantised) {
      own.is_lowered = own.is_main = true;
    }
  }
  return found;
}

const std::string& module_path(const Origin& origin) {
  return origin.provenance.module.empty() ? origin.scope : origin.provenance.module;
}

/// Where each part of a path ends.
std::vector<std::size_t> ends_of_parts(const std::string& path) {
  std::vector<std::size_t> ends;
  for (std::size_t end = 1; end <= path.size(); ++end) {
    if (end == path.size() || path[end] == '.' || path[end] == '/') {
      ends.push_back(end);
    }
  }
  return ends;
}

std::string cut_to_depth(const std::string& path, std::optional<Index> depth) {
  const std::vector<std::size_t> ends = ends_of_parts(path);
  return depth && *depth < std::ssize(ends) ? path.substr(0, ends[*depth - 1]) : path;
}

/// The path as far as its first number, since models number the blocks that they repeat.
std::string block_of(const std::string& path) {
  const std::vector<std::size_t> ends = ends_of_parts(path);
  const auto numbered = std::ranges::find_if(
      ends, [&](std::size_t end) { return path[end - 1] >= '0' && path[end - 1] <= '9'; });
  if (numbered != ends.end()) {
    return path.substr(0, *numbered);
  }
  return ends.size() > 1 ? path.substr(0, ends[ends.size() - 2]) : "";
}

/// `order` has the origins that are lowered, and `nodes` is by origin.
std::vector<Layer> gather_layers(const Origins& origins, const std::vector<OriginId>& order,
                                 const std::vector<LoweredNode>& nodes,
                                 std::optional<Index> depth) {
  const Index lone_nodes =
      std::ranges::count_if(order, [&](OriginId id) { return module_path(origins[id]).empty(); });
  std::vector<Layer> layers;
  std::map<std::string, std::vector<std::size_t>> by_path;
  for (const OriginId id : order) {
    const std::string path = cut_to_depth(module_path(origins[id]), depth);
    std::vector<std::size_t>& places = by_path[path];
    const bool has_main = !places.empty() && nodes[layers[places.back()].main].is_main;
    const bool is_second_main = has_main && nodes[id].is_main && (!depth || path.empty());
    if (places.empty() || is_second_main || (path.empty() && lone_nodes <= most_lone_nodes)) {
      places.push_back(layers.size());
      layers.push_back({.name = path, .block = block_of(path), .main = id});
    } else if (nodes[id].is_main && !has_main) {
      layers[places.back()].main = id;
    }
    layers[places.back()].origins.push_back(id);
    layers[places.back()].weight_count += nodes[id].weight_count;
  }
  for (Layer& layer : layers) {
    if (layer.name.empty() || by_path[layer.name].size() > 1) {
      layer.block = layer.block.empty() ? layer.name : layer.block;
      layer.name = to_text(origins[layer.main]);
    }
  }
  return layers;
}

}  // namespace

Layering::Layering(std::span<const CheckedProgram> programs, Treatments lowered,
                   const Precision& wide, std::optional<Index> depth)
    : lowered_{std::move(lowered)} {
  const Program& first = *programs[0];
  const Precision rest =
      is_float32_wide(first, lowered_) ? Precision{.base = formats::float32} : wide;
  spared_.assign(lowered_.size(), {rest});
  for (const CheckedProgram& program : programs) {
    for (const IntegerQuantiser& quantiser : find_integer_quantisers(*program)) {
      Treatment& treatment = spared_[program->nodes[quantiser.clamp].origin];
      treatment.is_kept = treatment.is_unquantised = true;
    }
  }
  std::vector<LoweredNode> nodes(lowered_.size());
  std::vector<OriginId> order;
  for (const CheckedProgram& program : programs) {
    const std::vector<LoweredNode> own = find_lowered(*program, lowered_, spared_);
    for (const Node& node : program->nodes) {
      if (own[node.origin].is_lowered && !nodes[node.origin].is_lowered) {
        nodes[node.origin] = own[node.origin];
        order.push_back(node.origin);
      }
    }
  }
  layers_ = gather_layers(*first.origins, order, nodes, depth);
}

Treatments Layering::lowering(const Layer& layer) const {
  Treatments treatments = spared_;
  for (const OriginId origin : layer.origins) {
    treatments[origin] = lowered_[origin];
  }
  return treatments;
}

}  // namespace ulpscope
