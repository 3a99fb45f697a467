#include "tasks/leader.hpp"

#include <map>
#include <set>

#include "engine/costs.hpp"
#include "engine/cut.hpp"
#include "engine/decisions.hpp"
#include "engine/execution.hpp"
#include "graph/dataflow.hpp"
#include "precision/unrounded.hpp"

namespace ulpscope {
namespace {

/// Each decision plans all the nodes before it, so a long loop takes the square of its length.
constexpr std::size_t most_nodes_planned = std::size_t{1} << 21;
constexpr Index most_bytes_kept = Index{1} << 27;

template <class Result>
Result or_fail(Outcome<Result> outcome) {
  if (!outcome) {
    fail(outcome.error()[0]);
  }
  return std::move(*outcome);
}

/// A `Decider` that computes each value as the leader does.
class Follower {
 public:
  /// `agreed` has the first decisions, as far as they are known.
  Follower(const Leader& leader, std::span<const Tensor> arguments, std::vector<Tensor> agreed)
      : leader_{leader}, arguments_{arguments}, agreed_{std::move(agreed)} {}

  Tensor decide(const Program& so_far, NodeId id) {
    if (count_++ < agreed_.size()) {
      return agreed_[count_ - 1];
    }
    const Ancestry part = ancestry_of(so_far, find_nodes(so_far, "input"), {id});
    nodes_planned_ += part.sources.size();
    if (nodes_planned_ > most_nodes_planned) {
      fail(error(codes::limit_exceeded, "following ", to_text(leader_.plan), " where it departs ",
                 "from the declared types takes more than the limit of 2^21 nodes"));
    }
    return run(planned_by(for_part(part.program), or_fail(check(part.program))), part.sources);
  }

 private:
  /// A plan may keep only what the program has.
  [[nodiscard]] Leader for_part(const Program& part) const {
    std::set<std::string> names;
    for (const Node& node : part.nodes) {
      if (touches_floats(part, node)) {
        names.insert(name_text((*part.origins)[node.origin].name));
      }
    }
    Leader leader = leader_;
    std::erase_if(leader.plan.keep, [&](const std::string& name) {
      return !names.contains(name) && !names.contains(name.substr(0, name.rfind('.')));
    });
    return leader;
  }

  Tensor run(const Planned& planned, const NodeIds& sources) {
    const Program& program = *planned.program;
    const std::vector<bool> is_constant = find_constants(program);
    Execution execution{planned.program, arguments_};
    execution.ignore_flags();
    NodeIds lacking;
    std::vector<bool> is_asked(program.nodes.size());
    for (NodeId id = 0; id < sources.size(); ++id) {
      const std::optional<NodeId>& stored = planned.stored[id];
      if (!stored) {
        continue;
      }
      const auto known = values_.find(sources[id]);
      if (known != values_.end() && known->second.type() == program.nodes[*stored].type) {
        execution.assume(*stored, known->second);
      } else if (!is_constant[*stored] && is_worth_keeping(program.nodes[*stored])) {
        lacking.push_back(id);
        is_asked[*stored] = true;
      }
    }
    execution.evaluate_only(std::move(is_asked));
    for (const NodeId id : lacking) {
      values_.insert_or_assign(sources[id], execution.advance_to(*planned.stored[id]));
    }
    return std::move(execution).finish().outputs[0];
  }

  /// Decisions follow the narrow places of a model, such as its scores, and seldom need more.
  bool is_worth_keeping(const Node& node) {
    const Index bytes = byte_count(node.type);
    const bool fits = 16 * bytes <= most_bytes_kept - bytes_kept_;
    bytes_kept_ += fits ? bytes : 0;
    return fits;
  }

  const Leader& leader_;
  std::span<const Tensor> arguments_;
  std::vector<Tensor> agreed_;
  std::size_t count_ = 0;
  std::size_t nodes_planned_ = 0;
  /// By node of the program so far.
  std::map<NodeId, Tensor> values_;
  Index bytes_kept_ = 0;
};

/// There is none if something else stops the leader first, which its own run will tell.
std::optional<Divergence> departure_of(const Leader& leader, const CheckedProgram& program,
                                       std::span<const Tensor> arguments) {
  std::optional<Divergence> divergence;
  const NodeIds guards = find_guards(*program);
  if (const auto planned = guards.empty() ? std::nullopt : std::optional{leader.planned(program)};
      planned && *planned) {
    fault_of([&] { divergence = find_divergence((*planned)->program, arguments); });
  }
  return divergence;
}

Diagnostic warning_of(const Program& program, const Divergence& divergence) {
  const NodeId id = find_guards(program)[divergence.ordinal];
  const Node& guard = program.nodes[id];
  return warning(codes::diverged, "under this plan, this ", program.origin_of(id).kind, " ",
                 ops::describe_decision(ops::decision_of(guard), divergence.found),
                 ", but at the declared types it ",
                 ops::describe_decision(ops::decision_of(guard), ops::expected_by(guard)))
      .expecting(ops::decision_text(ops::expected_by(guard)), ops::decision_text(divergence.found))
      .at(program.origin_of(id))
      .in_frame(guard.frame.get(), *program.origins);
}

}  // namespace

Outcome<Planned> Leader::planned(const CheckedProgram& program) const {
  return (is_reference ? reference_to_run : plan_to_run)(program, plan);
}

Planned planned_by(const Leader& leader, const CheckedProgram& program) {
  return or_fail(leader.planned(program));
}

Outcome<Led> specialise_for(const Source& source, std::span<const Tensor> arguments,
                            const std::optional<Leader>& leader) {
  // The leader nearly always agrees with the declared types, which are far quicker to follow.
  const Outcome<CheckedProgram> declared = source.specialise(arguments);
  const auto divergence =
      leader && declared ? departure_of(*leader, *declared, arguments) : std::nullopt;
  if (!leader || (declared && !divergence)) {
    return declared.transform([](const CheckedProgram& program) { return Led{program}; });
  }
  std::vector<Tensor> agreed;
  std::optional<Diagnostic> change;
  if (divergence) {
    const NodeIds guards = find_guards(**declared);
    for (const NodeId id : std::span{guards}.first(divergence->ordinal)) {
      agreed.push_back(ops::expected_by((*declared)->nodes[id]));
    }
    agreed.push_back(divergence->found);
    change = warning_of(**declared, *divergence);
  }
  Follower follower{*leader, arguments, std::move(agreed)};
  Outcome<CheckedProgram> led = source.specialise_by(
      arguments, [&](const Program& so_far, NodeId id) { return follower.decide(so_far, id); });
  if (led) {
    return Led{*led, change};
  }
  if (change) {
    led.error().push_back(*change);
  }
  return std::unexpected{led.error()};
}

}  // namespace ulpscope
