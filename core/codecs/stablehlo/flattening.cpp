#include "codecs/stablehlo/flattening.hpp"

#include <algorithm>

#include "codecs/stablehlo/syntax.hpp"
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
    if (++depth_ > syntax::max_nesting) {
      refuse(step, error(codes::limit_exceeded, "calls and regions nest more than ",
                         syntax::max_nesting, " deep"));
    }
    if (++step_count_ > max_steps) {
      refuse(step,
             error(codes::limit_exceeded, "with calls inlined and loops unrolled, the module ",
                   "has more than ", max_steps, " operations"));
    }
    const NodeIds results = flatten(step, values);
    --depth_;
    for (std::size_t i = 0; i < results.size(); ++i) {
      values[step.results[i]] = results[i];
    }
  }
  return nodes_of(body.results, values);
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
      return unroll(step, nodes_of(step.operands, values), values);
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
  for (Index trip = 0;; ++trip) {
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
    carried = flatten(*step.bodies[1], carried, values);
  }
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
  if (!std::ranges::contains(warnings_, origin.name, &Diagnostic::node)) {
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
