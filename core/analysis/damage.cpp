#include "analysis/damage.hpp"

#include <algorithm>
#include <cmath>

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

std::vector<OriginId> origins_from(const Inquiry& inquiry, std::optional<OriginId> origin) {
  return origin ? origins_marked(inquiry, find_dependents(*inquiry.program, {&*origin, 1}))
                : inquiry.origins_in_order();
}

bool descends_from(const Origins& origins, OriginId origin, OriginId ancestor, int steps) {
  return origin == ancestor ||
         (steps > 0 && std::ranges::any_of(origins[origin].parents, [&](OriginId parent) {
            return descends_from(origins, parent, ancestor, steps - 1);
          }));
}

std::vector<bool> find_neighbours(const Program& program, OriginId origin) {
  constexpr int reach = 4;
  std::vector<bool> is_near = mark_origins(program, {&origin, 1});
  for (int step = 0; step < reach; ++step) {
    const std::vector<bool> was_near = is_near;
    for (const Node& node : program.nodes) {
      for (const NodeId parent : node.parents) {
        const OriginId source = program.nodes[parent].origin;
        if (was_near[source] || was_near[node.origin]) {
          is_near[source] = is_near[node.origin] = true;
        }
      }
    }
  }
  return is_near;
}

bool quantises_operands(const Column& column, OriginId origin) {
  const NodeStatistics& node = column.nodes[origin];
  // Storing the result makes an error of its own, of about one in 2^precision.
  return column.treatments[origin].quantisation(true) && node.operands.count > 0 &&
         node.result.format &&
         std::ldexp(node.made.relative_error(), node.result.format->precision()) > 2;
}

std::vector<double> error_gains(const Inquiry& inquiry) {
  const std::vector<Node>& nodes = inquiry.program->nodes;
  const std::vector<NodeStatistics>& seen = inquiry.column.nodes;
  std::vector<double> received(seen.size());
  for (const Node& node : nodes) {
    for (const NodeId parent : node.parents) {
      if (const OriginId source = nodes[parent].origin; source != node.origin) {
        received[node.origin] = std::max(received[node.origin], seen[source].has.relative_error());
      }
    }
  }
  std::vector<double> gains(seen.size());
  for (OriginId id = 0; id < seen.size(); ++id) {
    const double has = seen[id].has.relative_error();
    const bool inherits = std::isfinite(has) && 2 * seen[id].made.relative_error() <= has;
    gains[id] = inherits && received[id] > 0 ? has / received[id] : 0;
  }
  return gains;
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
  if (first == order.end() || error_gains(inquiry)[*first] < least_gain ||
      !worst_operand(inquiry, *first)) {
    return std::nullopt;
  }
  return *first;
}

}  // namespace ulpscope
