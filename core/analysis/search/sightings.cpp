#include "analysis/search/sightings.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "analysis/stops.hpp"
#include "graph/dataflow.hpp"

namespace ulpscope {
namespace {

/// The two runs side by side, from one result of the chosen origins to the next.
class Tour {
 public:
  Tour(const Inquiry& inquiry, std::span<const OriginId> origins)
      : inquiry_{inquiry},
        planned_{inquiry.column.planned->program, inquiry.arguments},
        reference_{inquiry.reference.checkpoints.at({0, 1}).replay(inquiry.reference.planned,
                                                                   inquiry.arguments)} {
    planned_.ignore_flags();
    const Program& program = *inquiry.program;
    const std::vector<bool> is_chosen = mark_origins(program, origins);
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      if (is_chosen[program.nodes[id].origin] && is_stored(id)) {
        operands_[id] = operands_of(id);
        for (const NodeId operand : operands_[id]) {
          last_readers_[operand] = id;
        }
      }
    }
  }

  /// There is none after the last.
  std::optional<Sighting> next() {
    const auto stop = operands_.lower_bound(next_);
    if (stop == operands_.end()) {
      return std::nullopt;
    }
    const auto& [id, operands] = *stop;
    for (auto read = last_readers_.lower_bound(next_);
         read != last_readers_.end() && read->first < id; ++read) {
      held_.emplace(read->first, advance_to(read->first));
    }
    Sighting sighting{advance_to(id)};
    for (const NodeId operand : operands) {
      sighting.operands.push_back(held_.at(operand));
      if (last_readers_.at(operand) == id) {
        held_.erase(operand);
      }
    }
    if (last_readers_.contains(id)) {
      held_.emplace(id, sighting.result);
    }
    next_ = id + 1;
    return sighting;
  }

  [[nodiscard]] Execution& planned() { return planned_; }

 private:
  [[nodiscard]] bool is_stored(NodeId id) const {
    return inquiry_.reference.planned.stored[id] && inquiry_.column.planned->stored[id];
  }

  /// Back through the steps inside the node.
  [[nodiscard]] NodeIds operands_of(NodeId result) const {
    const std::vector<Node>& nodes = inquiry_.program->nodes;
    NodeIds operands;
    NodeIds waiting{result};
    std::set<NodeId> met;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      for (const NodeId parent : nodes[waiting[i]].parents) {
        const bool is_new = met.insert(parent).second;
        if (is_new && !is_stored(parent)) {
          waiting.push_back(parent);
        } else if (is_new && nodes[parent].type.element.is_float()) {
          operands.push_back(parent);
        }
      }
    }
    return operands;
  }

  Seen advance_to(NodeId id) {
    return {id, planned_.advance_to(*inquiry_.column.planned->stored[id]),
            reference_.advance_to(*inquiry_.reference.planned.stored[id])};
  }

  const Inquiry& inquiry_;
  Execution planned_;
  Execution reference_;
  /// By result, and by operand.
  std::map<NodeId, NodeIds> operands_;
  std::map<NodeId, NodeId> last_readers_;
  std::map<NodeId, Seen> held_;
  NodeId next_ = 0;
};

}  // namespace

void visit_results(Inquiry& inquiry, std::span<const OriginId> origins,
                   const std::function<bool(const Sighting&)>& visit) {
  inquiry.count_runs(1);
  Tour tour{inquiry, origins};
  for (auto sighting = tour.next(); sighting && visit(*sighting); sighting = tour.next()) {
  }
}

double error_with_healed(Inquiry& inquiry, std::span<const OriginId> origins,
                         const std::function<bool(const Sighting&)>& heals) {
  inquiry.count_runs(1);
  double error = std::numeric_limits<double>::infinity();
  stop_of([&] {
    Tour tour{inquiry, origins};
    bool has_healed = false;
    while (const auto sighting = tour.next()) {
      if (heals(*sighting)) {
        const auto& [node, planned, reference] = sighting->result;
        tour.planned().replace(Arithmetic{}.cast(reference, planned.element_type()));
        has_healed = true;
      }
    }
    error =
        has_healed ? inquiry.error_of(std::move(tour.planned()).finish().outputs) : inquiry.error();
  });
  return error;
}

bool lines_up(const Seen& operand, const Seen& result) {
  return broadcast_shapes(operand.planned.shape(), result.planned.shape()) ==
         result.planned.shape();
}

}  // namespace ulpscope
