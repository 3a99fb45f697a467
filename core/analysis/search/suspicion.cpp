#include "analysis/search/suspicion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace ulpscope {

std::vector<double> apparent_shares(const Inquiry& inquiry) {
  const Program& program = *inquiry.program;
  const std::vector<NodeStatistics>& nodes = inquiry.column.nodes;
  const auto squared = [](const Distance& distance) {
    return std::pow(std::min(distance.relative_error(), 1.0), 2);
  };
  std::vector<std::vector<OriginId>> operands(nodes.size());
  for (const Node& node : program.nodes) {
    for (const NodeId parent : node.parents) {
      if (const OriginId source = program.nodes[parent].origin; source != node.origin) {
        operands[node.origin].push_back(source);
      }
    }
  }
  // Each node keeps the part of its error that it made, and hands the rest back to its operands.
  std::vector<double> carried(nodes.size());
  const auto hand_back = [&](double share, const std::vector<OriginId>& sources) {
    double total = 0;
    for (const OriginId source : sources) {
      total += squared(nodes[source].has);
    }
    for (const OriginId source : sources) {
      carried[source] += total > 0 ? share * squared(nodes[source].has) / total : 0;
    }
  };
  std::vector<OriginId> outputs;
  for (const NodeId output : program.outputs) {
    outputs.push_back(program.nodes[output].origin);
  }
  hand_back(1, outputs);
  std::vector<double> shares(nodes.size());
  const std::vector<OriginId> order = inquiry.origins_in_order();
  for (const OriginId origin : order | std::views::reverse) {
    const double has = squared(nodes[origin].has);
    const double own = has > 0 ? std::min(squared(nodes[origin].made) / has, 1.0) : 0;
    shares[origin] = own * carried[origin];
    hand_back(carried[origin] - shares[origin], operands[origin]);
  }
  return shares;
}

Splitter::Splitter(std::span<const double> suspicions) : before_{0} {
  constexpr double trust = 0.75;
  const double total = std::reduce(suspicions.begin(), suspicions.end());
  const double even = (1 - trust) / static_cast<double>(suspicions.size());
  for (const double suspicion : suspicions) {
    before_.push_back(before_.back() + even + (total > 0 ? trust * suspicion / total : 0));
  }
}

std::size_t Splitter::middle(std::size_t first, std::size_t last) const {
  const double half = (before_[first] + before_[last]) / 2;
  return std::ranges::min(std::views::iota(first + 1, last), {},
                          [&](std::size_t place) { return std::abs(before_[place] - half); });
}

}  // namespace ulpscope
