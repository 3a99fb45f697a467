#include "analysis/verdict/margins.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "analysis/doubles.hpp"
#include "analysis/verdict/median.hpp"
#include "analysis/verdict/scores.hpp"
#include "ops/table.hpp"

namespace ulpscope {
namespace {

/// The node that chooses, and the floats that it chooses by.
struct Choice {
  NodeId node;
  NodeId scores;
  /// Absent for a comparison.
  std::optional<Index> axis;
};

/// Back through the nodes that leave the elements as they are, and in their order.
NodeId chooser_of(const Program& program, NodeId id) {
  const auto passes_on = [&](const Node& node) {
    const bool reshapes = node.kind == "reshape" || node.kind == "flatten" || node.kind == "detach";
    return reshapes ||
           (is_conversion(node) && !program.nodes[node.parents[0]].type.element.is_float());
  };
  while (passes_on(program.nodes[id])) {
    id = program.nodes[id].parents[0];
  }
  return id;
}

std::optional<Choice> choice_behind(const Program& program, NodeId output) {
  const NodeId id = chooser_of(program, output);
  const Node& node = program.nodes[id];
  if (node.type.element.is_float() || node.parents.empty()) {
    return std::nullopt;
  }
  // ONNX's ArgMax reduces places, which it selects by comparing the scores.
  const Shape& shape = program.nodes[node.parents[0]].type.shape;
  NodeId scores = node.parents[0];
  while (!program.nodes[scores].type.element.is_float()) {
    const Node& step = program.nodes[scores];
    if (step.origin != node.origin || step.parents.empty()) {
      return std::nullopt;
    }
    scores = step.parents[0];
  }
  if (program.nodes[scores].type.shape != shape || shape.element_count() == 0) {
    return std::nullopt;
  }
  if (node.kind == "ulpscope.compare") {
    return scores == node.parents[0] ? std::optional{Choice{id, scores}} : std::nullopt;
  }
  if (node.kind == "ulpscope.top_k") {
    return Choice{id, scores, shape.rank() - 1};
  }
  if (node.kind == "ulpscope.reduce" && node.list("dimensions").size() == 1) {
    return Choice{id, scores, node.list("dimensions")[0]};
  }
  return std::nullopt;
}

std::vector<double> relative_to(double usual, std::vector<double> gaps) {
  for (double& gap : gaps) {
    gap = gap == 0 ? 0 : gap / usual;
  }
  return gaps;
}

std::vector<double> margins_of_comparison(const Tensor& lhs, const Tensor& rhs) {
  std::vector<double> gaps;
  for_each_difference(lhs, rhs, [&](double /*x*/, double /*y*/, double gap) {
    gaps.push_back(std::isnan(gap) ? HUGE_VAL : std::abs(gap));
  });
  return relative_to(median(gaps), gaps);
}

/// From the score of each place chosen to the nearest other in its row.
std::vector<double> margins_of_places(const Tensor& places, const Tensor& scores, Index axis) {
  const Rows rows{scores, axis};
  const Index per_row = places.element_count() / rows.count();
  std::vector<double> gaps;
  const auto add_gap = [&](double place) {
    const std::span<const double> row = rows[std::ssize(gaps) / per_row];
    double gap = HUGE_VAL;
    for (std::size_t other = 0;
         place >= 0 && place < static_cast<double>(row.size()) && other < row.size(); ++other) {
      const auto own = static_cast<std::size_t>(place);
      gap = other == own ? gap : std::min(gap, std::abs(row[own] - row[other]));
    }
    gaps.push_back(gap);
  };
  for_each_double(add_gap, as_doubles(places));

  std::vector<double> spreads;
  for (Index row = 0; row < rows.count(); ++row) {
    spreads.push_back(spread_of(rows[row]));
  }
  return relative_to(median(std::move(spreads)), std::move(gaps));
}

}  // namespace

NodeIds find_witnesses(const Program& reference) {
  std::set<NodeId> witnesses;
  for (const NodeId output : reference.outputs) {
    if (const auto choice = choice_behind(reference, output)) {
      witnesses.insert(choice->scores);
      witnesses.insert(choice->axis ? choice->node : reference.nodes[choice->node].parents[1]);
    }
  }
  return {std::from_range, witnesses};
}

Margins find_margins(const Program& reference, std::span<const Tensor> witnesses) {
  const NodeIds ids = find_witnesses(reference);
  const auto value_of = [&](NodeId id) {
    return witnesses[std::ranges::find(ids, id) - ids.begin()];
  };
  Margins margins;
  for (const NodeId output : reference.outputs) {
    const std::optional<Choice> choice = choice_behind(reference, output);
    if (!choice) {
      margins.emplace_back();
    } else if (choice->axis) {
      margins.push_back(
          margins_of_places(value_of(choice->node), value_of(choice->scores), *choice->axis));
    } else {
      const NodeId other = reference.nodes[choice->node].parents[1];
      margins.push_back(margins_of_comparison(value_of(choice->scores), value_of(other)));
    }
  }
  return margins;
}

}  // namespace ulpscope
