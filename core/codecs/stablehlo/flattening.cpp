#include "codecs/stablehlo/flattening.hpp"

#include <algorithm>

#include "codecs/stablehlo/syntax.hpp"
#include "graph/limits.hpp"
#include "ops/branch.hpp"

namespace ulpscope::stablehlo {
namespace {

NodeIds nodes_of(Slots slots, const Flattener::Values& values) {
  for (Slot& slot : slots) {
    slot = values.at(slot);
  }
  return slots;
}

/// Whether any of the nodes from `first` on reads a float.
bool reads_floats(const Program& program, NodeId first) {
  const auto is_float = [&](NodeId id) { return program.nodes[id].type.element.is_float(); };
  return std::ranges::any_of(std::span{program.nodes}.subspan(first), [&](const Node& node) {
    return std::ranges::any_of(node.parents, is_float);
  });
}

}  // namespace

NodeIds Flattener::flatten(const Body& body, const NodeIds& arguments, Values& values) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    values[body.arguments[i]] = arguments[i];
  }
  for (const Step& step : body.steps) {
    route_.emplace_back(&step, 0);
    if (std::ssize(route_) > syntax::max_nesting) {
      refuse(step, syntax::nests_too_deep());
    }
    count_step(step);
    const NodeIds results = flatten(step, values);
    route_.pop_back();
    for (std::size_t i = 0; i < results.size(); ++i) {
      values[step.results[i]] = results[i];
    }
  }
  return nodes_of(body.results, values);
}

void Flattener::count_step(const Step& step) {
  const auto links = step.operands.size() + ((step.results.size() + 1) * step.bodies.size());
  step_count_ += 1 + (static_cast<Index>(links) / operands_per_node);
  // Functions that call each other twice over are refused before any of them is inlined.
  const Index ahead = step.form == Step::Form::call ? step.bodies[0]->least_steps : 0;
  if (step_count_ + ahead > max_nodes) {
    refuse(step, too_many_nodes());
  }
}

NodeIds Flattener::flatten(const Step& step, Values& values) {
  switch (step.form) {
    case Step::Form::nodes:
      return add_nodes(step, values);
    case Step::Form::call: {
      Values own;
      return flatten(*step.bodies[0], nodes_of(step.operands, values), own);
    }
    case Step::Form::loop:
      return batch_ != nullptr ? unroll_for_batch(step, nodes_of(step.operands, values), values)
                               : unroll(step, nodes_of(step.operands, values), values);
    case Step::Form::conditional:
      return take_all_branches(step, values.at(step.operands[0]), values);
  }
  std::unreachable();
}

NodeIds Flattener::add_nodes(const Step& step, const Values& values) {
  builder_.set_origin(step.origin);
  if (step.value) {
    return {builder_.constant(*step.value)};
  }
  NodeIds results;
  for (const Node& node : step.nodes) {
    results.push_back(builder_.add_declared(node.kind, nodes_of(node.parents, values),
                                            node.attributes, node.type));
  }
  return results;
}

NodeIds Flattener::unroll(const Step& step, NodeIds carried, Values& values) {
  Index unrecorded = 0;
  for (Index& trip = record_ != nullptr ? (*record_)[route_] : unrecorded;; ++trip) {
    const NodeId first = builder_.program().nodes.size();
    const NodeId condition = flatten(*step.bodies[0], carried, values)[0];
    const bool is_constant = builder_.is_constant(condition);
    if (!is_constant || reads_floats(builder_.program(), first)) {
      warn_of_trips(step, is_constant ? "floats" : "the arguments");
    }
    // A loop that is never reached may well be endless.
    if (is_in_untaken_branch(!is_constant)) {
      return carried;
    }
    std::optional<Tensor> goes_on;
    if (!awaits_arguments_) {
      if (auto fault = fault_of([&] { goes_on = builder_.value_of(condition); })) {
        refuse(step, std::move(*fault));
      }
    }
    if (!goes_on) {
      awaits_arguments_ = true;
      return flatten(*step.bodies[1], carried, values);
    }
    if (goes_on->at(0).is_zero()) {
      return carried;
    }
    if (trip == max_trips) {
      refuse(step, error(codes::limit_exceeded, "this loop has not ended after ", max_trips,
                         " trips, which is the most that are unrolled"));
    }
    carried = make_trip(step, carried, values);
  }
}

/// The loop is as long as any sample needs. A trip that only some make is a branch, whose selector
/// is an argument, so that every plan still makes the trips of the declared types.
NodeIds Flattener::unroll_for_batch(const Step& step, NodeIds carried, Values& values) {
  // A sample that never gets here has no count, and may as well make every trip.
  Indices counts;
  Index most = 0;
  for (const Trips& trips : batch_->trips) {
    const auto found = trips.find(route_);
    counts.push_back(found != trips.end() ? found->second : max_trips);
    most = std::max(most, found != trips.end() ? found->second : 0);
  }
  const ElementType boolean = ElementType::boolean();
  const Tensor yes = Tensor::scalar(boolean, Word{1});
  const Tensor no = Tensor::scalar(boolean, Word{});
  for (Index trip = 0;; ++trip) {
    flatten(*step.bodies[0], carried, values);
    if (trip == most) {
      return carried;
    }
    const NodeIds next = make_trip(step, carried, values);
    if (trip < std::ranges::min(counts)) {
      carried = next;
      continue;
    }
    builder_.set_origin(step.origin);
    const NodeId is_made = builder_.input({boolean, {}});
    for (std::size_t sample = 0; sample < counts.size(); ++sample) {
      batch_->samples[sample].push_back(trip < counts[sample] ? yes : no);
    }
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (next[i] != carried[i]) {
        carried[i] = builder_.add_declared(ops::branch_kind, {is_made, next[i], carried[i]}, {},
                                           builder_.type_of(next[i]));
      }
    }
  }
}

NodeIds Flattener::make_trip(const Step& step, const NodeIds& carried, Values& values) {
  count_step(step);
  NodeIds next = flatten(*step.bodies[1], carried, values);
  ++route_.back().second;
  return next;
}

bool Flattener::is_in_untaken_branch(bool may_see_arguments) {
  return std::ranges::any_of(guards_, [&](const Guard& guard) {
    if (!may_see_arguments && !builder_.is_constant(guard.selector)) {
      return false;
    }
    const auto selector = builder_.value_of(guard.selector);
    return selector && ops::chosen_operand(*selector, guard.branch_count + 1) != guard.branch + 1;
  });
}

NodeIds Flattener::take_all_branches(const Step& step, NodeId selector, Values& values) {
  std::vector<NodeIds> choices(step.results.size(), {selector});
  for (std::size_t branch = 0; branch < step.bodies.size(); ++branch) {
    guards_.push_back({selector, branch, step.bodies.size()});
    const NodeIds returned = flatten(*step.bodies[branch], {}, values);
    guards_.pop_back();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      choices[i].push_back(returned[i]);
    }
  }
  builder_.set_origin(step.origin);
  NodeIds results;
  for (const NodeIds& parents : choices) {
    results.push_back(
        builder_.add_declared(ops::branch_kind, parents, {}, builder_.type_of(parents[1])));
  }
  return results;
}

void Flattener::warn_of_trips(const Step& step, std::string_view cause) {
  const Origin& origin = (*builder_.program().origins)[step.origin];
  if (warned_.insert(step.origin).second) {
    warnings_.push_back(error(codes::fixed_trip_count, "how often this loop runs depends on ",
                              cause, ". Every plan makes as many trips as the declared types do")
                            .with_severity(Severity::warning)
                            .at(origin));
  }
}

void Flattener::refuse(const Step& step, Diagnostic fault) const {
  fail(std::move(fault).at((*builder_.program().origins)[step.origin]));
}

}  // namespace ulpscope::stablehlo
