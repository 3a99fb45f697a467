#include "analysis/verdict/margins.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "analysis/doubles.hpp"
#include "analysis/verdict/median.hpp"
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
    return operator_of(node).keeps_order ||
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
  if (operator_of(node).compares) {
    return scores == node.parents[0] ? std::optional{Choice{id, scores}} : std::nullopt;
  }
  // As a bool, a place no longer says which score was chosen.
  const auto choice_axis = operator_of(node).choice_axis;
  if (choice_axis == nullptr || program.nodes[output].type.element.is_bool()) {
    return std::nullopt;
  }
  return choice_axis(node, shape.rank()).transform([&](Index axis) {
    return Choice{id, scores, axis};
  });
}

Margins margins_of_comparison(const Tensor& lhs, const Tensor& rhs) {
  std::vector<double> gaps;
  for_each_difference(lhs, rhs, [&](double /*x*/, double /*y*/, double gap) {
    gaps.push_back(std::isnan(gap) ? HUGE_VAL : std::abs(gap));
  });
  return {.by_element = gaps, .usual = median(gaps)};
}

Margins margins_of_places(Index place_count, const Tensor& scores, Index axis) {
  Margins margins{.scores = Rows{scores, axis}};
  const Rows& rows = *margins.scores;
  std::vector<double> spreads;
  for (Index row = 0; row < rows.count(); ++row) {
    spreads.push_back(spread_of(rows[row]));
    margins.by_element.insert(margins.by_element.end(), place_count / rows.count(),
                              static_cast<double>(row));
  }
  margins.usual = median(std::move(spreads));
  return margins;
}

double gap_between_places(std::span<const double> row, double place, double other) {
  const auto score_at = [&](double index) {
    const bool is_inside = index >= 0 && index < static_cast<double>(row.size());
    return is_inside ? row[static_cast<std::size_t>(index)] : std::nan("");
  };
  // Two masked scores are a tie, though their difference is no number.
  return score_at(place) == score_at(other) ? 0 : std::abs(score_at(place) - score_at(other));
}

}  // namespace

double Margins::between(std::size_t element, double wanted, double found) const {
  if (by_element.empty()) {
    return HUGE_VAL;
  }
  const double gap =
      scores ? gap_between_places((*scores)[static_cast<Index>(by_element[element])], wanted, found)
             : by_element[element];
  const double share = gap == 0 ? 0 : gap / usual;
  return std::isnan(share) ? HUGE_VAL : share;
}

NodeIds find_witnesses(const Program& reference) {
  std::set<NodeId> witnesses;
  for (const NodeId output : reference.outputs) {
    if (const auto choice = choice_behind(reference, output)) {
      witnesses.insert(choice->scores);
      if (!choice->axis) {
        witnesses.insert(reference.nodes[choice->node].parents[1]);
      }
    }
  }
  return {std::from_range, witnesses};
}

std::vector<Margins> find_margins(const Program& reference, std::span<const Tensor> witnesses) {
  const NodeIds ids = find_witnesses(reference);
  const auto value_of = [&](NodeId id) {
    return witnesses[std::ranges::find(ids, id) - ids.begin()];
  };
  std::vector<Margins> margins;
  for (const NodeId output : reference.outputs) {
    const std::optional<Choice> choice = choice_behind(reference, output);
    if (!choice) {
      margins.emplace_back();
    } else if (choice->axis) {
      margins.push_back(margins_of_places(reference.nodes[output].type.shape.element_count(),
                                          value_of(choice->scores), *choice->axis));
    } else {
      const NodeId other = reference.nodes[choice->node].parents[1];
      margins.push_back(margins_of_comparison(value_of(choice->scores), value_of(other)));
    }
  }
  return margins;
}

}  // namespace ulpscope
