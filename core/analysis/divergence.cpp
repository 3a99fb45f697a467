#include "analysis/divergence.hpp"

#include <algorithm>
#include <limits>

#include "analysis/iterations.hpp"
#include "analysis/search/range_search.hpp"
#include "analysis/search/rounding_search.hpp"
#include "analysis/wording.hpp"
#include "engine/cut.hpp"
#include "engine/decisions.hpp"
#include "graph/dataflow.hpp"
#include "precision/unrounded.hpp"

namespace ulpscope {
namespace {

/// How many iterations the loop of this guard makes in the program.
Index iterations_made(const Program& program, NodeId id) {
  const Node& guard = program.nodes[id];
  Index made = 0;
  for (const Node& node : std::span{program.nodes}.subspan(id)) {
    const bool is_of_loop = ops::is_guard(node) && node.origin == guard.origin && node.frame &&
                            node.frame->outer == guard.frame->outer;
    if (is_of_loop && ops::decision_of(node) == Decision::exit) {
      made = *node.frame->iteration + (ops::expected_by(node).at(0).is_zero() ? 0 : 1);
    }
  }
  return made;
}

/// "ends after 7 iterations, but in the reference makes 9"
std::string describe_exit(Change& change, Index expected) {
  const Index reached = change.iterations.back().number;
  change.expected = text(expected);
  change.found = text(reached < expected ? "" : "more than ", reached);
  return reached < expected ? text("ends after ", counted(reached, "iteration"),
                                   ", but the reference makes ", expected)
                            : text("goes on after the ", counted(expected, "iteration"),
                                   " that the reference makes");
}

/// The decision, and then the floats from which integers and bools alone compute it.
NodeIds deciding_values(const Program& program, const Node& guard) {
  NodeIds values{guard.parents[0]};
  std::vector<bool> is_reached(guard.parents[0] + 1);
  is_reached.back() = true;
  for (NodeId id = is_reached.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (is_reached[id] && node.type.element.is_float()) {
      values.push_back(id);
    } else if (is_reached[id]) {
      for (const NodeId parent : node.parents) {
        is_reached[parent] = true;
      }
    }
  }
  return values;
}

std::string range_fault(const Origin& origin, const NodeStatistics& node) {
  const RangeUse& result = node.result;
  if (result.beyond() > 0) {
    return text(wording::mention(origin), " overflows ", *result.format, " (",
                wording::values_beyond(result), ")");
  }
  return text(wording::mention(origin), node.overflows() ? " overflows" : " underflows");
}

/// `by_decision` measures 1 where the decision changes and 0 elsewhere. Where no node does that
/// alone, `by_floats` tells which moves the deciding floats most.
std::string blame(Cause& cause, Inquiry& by_decision, Inquiry& by_floats, bool have_floats_moved) {
  const Origins& origins = *by_decision.program->origins;
  if (const auto fault = search_ranges(by_decision); fault && fault->suspect.effect >= 1) {
    cause.origin = fault->suspect.origin;
    return text(range_fault(origins[*cause.origin], by_decision.column.nodes[*cause.origin]),
                ", and that alone changes it.");
  }
  if (const auto worst = worst_roundings(by_decision); !worst.empty() && worst[0].effect >= 1) {
    cause.origin = worst[0].origin;
    return text("The rounding of ", wording::mention(origins[*cause.origin]), " alone changes it.");
  }
  by_floats.count_runs(by_decision.runs());
  const std::vector<Suspect> suspects = worst_roundings(by_floats);
  if (suspects.empty()) {
    return have_floats_moved ? "No one node is to blame: it takes several roundings before it."
                             : "It comes of this node's own arithmetic.";
  }
  cause.origin = suspects[0].origin;
  cause.runners_up = {suspects.begin() + 1, suspects.end()};
  return text("No one node was found that changes it alone, but the rounding of ",
              wording::mention(origins[*cause.origin]), " moves the deciding values most.");
}

}  // namespace

Cause describe_divergence(const Program& program, const Column& column,
                          std::span<const Tensor> arguments) {
  const Divergence divergence = find_divergence(column.planned->program, arguments).value();
  const NodeId id = find_guards(program)[divergence.ordinal];
  const Node& guard = program.nodes[id];
  Change change{.guard = id,
                .origin = guard.origin,
                .decision = ops::decision_of(guard),
                .expected = ops::decision_text(ops::expected_by(guard)),
                .found = ops::decision_text(divergence.found),
                .iterations = iterations_in(guard.frame.get())};
  std::string deed =
      text(ops::describe_decision(change.decision, divergence.found), ", but in the reference it ",
           ops::describe_decision(change.decision, ops::expected_by(guard)));
  std::vector<Iteration> around = change.iterations;
  if (change.decision == Decision::exit && !around.empty()) {
    deed = describe_exit(change, iterations_made(program, id));
    around.pop_back();
  }
  const std::string place =
      around.empty() ? "" : text(" (", iteration_text(around, *program.origins), ")");
  return {.kind = Cause::Kind::diverged,
          .origin = guard.origin,
          .message = wording::capitalised(
              text(wording::mention(program.origin_of(id)), " ", deed, place, ".")),
          .change = std::move(change)};
}

void trace_divergence(Cause& cause, const Program& program, const Column& column,
                      const Plan& reference, std::span<const Tensor> arguments,
                      const std::function<void(int)>& on_run) {
  const NodeIds outputs = deciding_values(program, program.nodes[cause.change->guard]);
  const CheckedProgram part = check(ancestry_of(program, program.inputs, outputs).program).value();
  Reference wanted{reference_to_run(part, reference).value()};
  Column seen = Column::of(part, column.treatments);
  measure_columns(wanted, {&seen, 1}, {{std::from_range, arguments}});
  if (seen.refusal) {
    return;
  }
  const std::span<const Tensor> right = wanted.outputs[0];
  const Gauge decision_gauge = [&](std::span<const Tensor> found) {
    return Damage{.error = measure_distance(found[0], right[0]).relative_error() > 0 ? 1.0 : 0.0};
  };
  const Gauge float_gauge = [&](std::span<const Tensor> found) {
    return Damage{.error = largest_error(found.subspan(1), right.subspan(1))};
  };
  Inquiry by_decision{part, wanted, seen, arguments, decision_gauge, on_run};
  Inquiry by_floats{part, wanted, seen, arguments, float_gauge, on_run};
  const bool have_floats_moved = float_gauge(seen.outputs[0]).error > 0;
  cause.message +=
      " " + wording::capitalised(blame(cause, by_decision, by_floats, have_floats_moved));
  cause.runs = std::max(by_decision.runs(), by_floats.runs());
  if (cause.origin != cause.change->origin) {
    cause.shows_in = cause.change->origin;
  }
}

}  // namespace ulpscope
