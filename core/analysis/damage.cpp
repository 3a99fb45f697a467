#include "analysis/damage.hpp"

#include <algorithm>

#include "graph/dataflow.hpp"

namespace ulpscope {
namespace {

/// The origins of the marked nodes, in the order computed.
std::vector<OriginId> origins_marked(const Inquiry& inquiry, const std::vector<bool>& is_marked) {
  std::vector<bool> has_mark(inquiry.column.nodes.size());
  for (NodeId id = 0; id < is_marked.size(); ++id) {
    if (is_marked[id]) {
      has_mark[inquiry.program->nodes[id].origin] = true;
    }
  }
  std::vector<OriginId> origins = inquiry.origins_in_order();
  std::erase_if(origins, [&](OriginId origin) { return !has_mark[origin]; });
  return origins;
}

}  // namespace

std::vector<OriginId> poison_trail(const Inquiry& inquiry) {
  const std::vector<Node>& nodes = inquiry.program->nodes;
  std::vector<bool> is_on_trail(nodes.size());
  const auto follow = [&](const NodeIds& ids) {
    for (const NodeId id : ids) {
      is_on_trail[id] = inquiry.column.nodes[nodes[id].origin].is_poisoned();
    }
  };
  follow(inquiry.program->outputs);
  for (NodeId id = nodes.size(); id-- > 0;) {
    if (is_on_trail[id]) {
      follow(nodes[id].parents);
    }
  }
  return origins_marked(inquiry, is_on_trail);
}

std::vector<OriginId> affected_by(const Inquiry& inquiry, OriginId origin, double limit) {
  const std::vector<bool> depends = find_dependents(*inquiry.program, {&origin, 1});
  std::vector<OriginId> affected = origins_marked(inquiry, depends);
  std::erase_if(affected, [&](OriginId other) {
    return other == origin || inquiry.column.nodes[other].has.relative_error() <= limit;
  });
  return affected;
}

std::optional<NodeId> worst_operand(const Inquiry& inquiry, OriginId origin) {
  const std::vector<Node>& nodes = inquiry.program->nodes;
  std::optional<NodeId> worst;
  double worst_error = 0;
  for (const Node& node : nodes) {
    for (const NodeId parent : node.origin == origin ? node.parents : NodeIds{}) {
      const double error = inquiry.column.nodes[nodes[parent].origin].has.relative_error();
      if (nodes[parent].origin != origin && nodes[parent].type.element.is_float() &&
          inquiry.reference.planned.stored[parent] && error > worst_error) {
        worst = parent;
        worst_error = error;
      }
    }
  }
  return worst;
}

std::optional<OriginId> first_amplifier(const Inquiry& inquiry, double limit) {
  constexpr double least_gain = 10;
  const auto error_of = [&](OriginId id) { return inquiry.column.nodes[id].has.relative_error(); };
  const std::vector<OriginId> order = inquiry.origins_in_order();
  const auto first = std::ranges::find_if(order, [&](OriginId id) { return error_of(id) > limit; });
  const auto operand = first != order.end() ? worst_operand(inquiry, *first) : std::nullopt;
  if (!operand ||
      error_of(*first) < least_gain * error_of(inquiry.program->nodes[*operand].origin)) {
    return std::nullopt;
  }
  return *first;
}

}  // namespace ulpscope
