#include "engine/control_flow.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "graph/limits.hpp"
#include "ops/branch.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// Of each loop that has a condition, and of all the others together.
constexpr Index max_iterations = 10'000;

/// Gives each iteration a frame, and returns the number of the one that does not go on.
Index iterate(Builder& builder, std::optional<OriginId> loop,
              const std::function<bool(Index)>& goes_on) {
  Index iteration = 0;
  while (builder.within({loop, iteration}, [&] { return goes_on(iteration); })) {
    ++iteration;
  }
  return iteration;
}

/// The way to one meeting with a loop: itself, and then the frames around it.
using Route = std::vector<std::pair<std::optional<OriginId>, std::optional<Index>>>;

/// What flattening each sample has shown, for the program that runs them all.
struct CountedBatch {
  std::span<std::vector<Tensor>> samples;
  /// By sample: how many iterations a loop made at each meeting.
  std::vector<std::map<Route, Index>> counts;
};

class Flattener {
 public:
  /// With a batch, loops make the iterations that were counted, and no condition is computed.
  Flattener(const NestedGraph& graph, Index earlier_steps, const CountedBatch* batch = nullptr)
      : graph_{graph}, step_count_{earlier_steps}, batch_{batch} {}

  Flattened run(std::span<const Tensor> arguments, std::map<Route, Index>* counts = nullptr) && {
    counts_ = counts;
    NodeIds inputs;
    for (const auto& [origin, type, assumed] : graph_.inputs) {
      builder_.set_origin(origin);
      const auto value = arguments.empty() ? std::nullopt : std::optional{arguments[inputs.size()]};
      inputs.push_back(assumed ? builder_.assumed_input(*assumed) : builder_.input(type, value));
    }
    NodeIds outputs;
    if (auto fault = fault_of([&] { outputs = call(std::nullopt, *graph_.body, inputs); })) {
      errors_.push_back(std::move(*fault));
    }
    const auto program = std::move(builder_).finish(std::move(outputs));
    errors_.append_range(warnings_);
    return {program ? Outcome<CheckedProgram>{*program} : std::unexpected{std::move(errors_)},
            std::move(warnings_), awaits_arguments_, step_count_};
  }

 private:
  /// The nodes of the values that are in sight.
  using Values = std::unordered_map<Slot, NodeId>;

  /// The branch within which steps are being added.
  struct Guard {
    NodeId selector;
    std::size_t branch;
    std::size_t branch_count;
  };

  static NodeIds nodes_of(Slots slots, const Values& values) {
    std::ranges::transform(slots, slots.begin(), [&](Slot slot) { return values.at(slot); });
    return slots;
  }

  NodeIds call(std::optional<OriginId> holder, const Body& body, const NodeIds& arguments) {
    Values own;
    return builder_.within({holder}, [&] { return add_body(body, arguments, own); });
  }

  NodeIds add_body(const Body& body, const NodeIds& arguments, Values& values) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values[body.arguments[i]] = arguments[i];
    }
    for (const Step& step : body.steps) {
      if (++depth_ > max_graph_depth) {
        refuse(step, nests_too_deep());
      }
      count_step(step);
      const NodeIds results = add_step(step, nodes_of(step.operands, values), values);
      --depth_;
      for (std::size_t i = 0; i < results.size(); ++i) {
        values[step.results[i]] = results[i];
      }
    }
    return nodes_of(body.results, values);
  }

  void count_step(const Step& step) {
    const auto links = step.operands.size() + ((step.results.size() + 1) * step.bodies.size());
    step_count_ += 1 + (static_cast<Index>(links) / operands_per_node);
    // Functions that call each other twice over are refused before any of them is inlined.
    const Index ahead = step.form == Step::Form::call ? step.bodies[0]->least_steps : 0;
    if (step_count_ + ahead > max_nodes) {
      refuse(step, too_many_nodes());
    }
  }

  NodeIds add_step(const Step& step, const NodeIds& operands, Values& values) {
    switch (step.form) {
      case Step::Form::nodes:
        builder_.set_origin(step.origin);
        return step.lower(builder_, operands);
      case Step::Form::call:
        return call(step.origin, *step.bodies[0], operands);
      case Step::Form::loop:
        return batch_ != nullptr ? unroll_for_batch(step, operands, values)
                                 : unroll(step, operands, values);
      case Step::Form::conditional:
        return take_all_branches(step, operands[0], values);
    }
    std::unreachable();
  }

  NodeIds unroll(const Step& loop, NodeIds carried, Values& values) {
    // A loop that awaits arguments makes one iteration.
    bool is_last = false;
    const auto goes_on = [&](Index /*iteration*/) {
      const std::optional<bool> answer = is_last ? false : decide(loop, carried, values);
      is_last = !answer;
      return answer != false;
    };
    builder_.set_origin(loop.origin);
    const Index count = unroll_while(builder_, goes_on, [&](Index /*iteration*/) {
      count_step(loop);
      carried = add_body(*loop.bodies[1], carried, values);
    });
    if (counts_ != nullptr) {
      (*counts_)[route_to(loop)] = count;
    }
    return carried;
  }

  /// Whether the loop goes on at the declared types. There is no answer while it awaits arguments.
  std::optional<bool> decide(const Step& loop, const NodeIds& carried, Values& values) {
    const NodeId first = builder_.program().nodes.size();
    const NodeId condition = add_body(*loop.bodies[0], carried, values)[0];
    const bool is_constant = builder_.is_constant(condition);
    if ((!is_constant || reads_floats(first)) && warned_.insert(loop.origin).second) {
      warnings_.push_back(warning(codes::fixed_trip_count, "how often this loop runs depends on ",
                                  is_constant ? "floats" : "the arguments",
                                  ". Every plan makes as many iterations as the declared types do")
                              .at((*graph_.origins)[loop.origin]));
    }
    // A loop that is never reached may well be endless.
    if (is_in_untaken_branch(!is_constant)) {
      return false;
    }
    std::optional<Tensor> value;
    if (!awaits_arguments_) {
      if (auto fault = fault_of([&] { value = builder_.value_of(condition); })) {
        refuse(loop, std::move(*fault));
      }
    }
    awaits_arguments_ = !value;
    return value.transform([](const Tensor& scalar) { return !scalar.at(0).is_zero(); });
  }

  /// Whether any of the nodes from `first` on reads a float.
  [[nodiscard]] bool reads_floats(NodeId first) const {
    const auto is_float = [&](NodeId id) { return builder_.element_of(id).is_float(); };
    return std::ranges::any_of(
        std::span{builder_.program().nodes}.subspan(first),
        [&](const Node& node) { return std::ranges::any_of(node.parents, is_float); });
  }

  /// The loop is as long as any sample needs. An iteration that only some make is a branch, whose
  /// selector is an argument, so that every plan still makes the iterations of the declared types.
  NodeIds unroll_for_batch(const Step& loop, NodeIds carried, Values& values) {
    // A sample that never gets here has no count, and may as well make every iteration.
    Indices counts;
    Index most = 0;
    for (const Route route = route_to(loop); const auto& counted : batch_->counts) {
      const auto found = counted.find(route);
      counts.push_back(found != counted.end() ? found->second : max_iterations);
      most = std::max(most, found != counted.end() ? found->second : 0);
    }
    const Tensor yes = Tensor::scalar(ElementType::boolean(), Word{1});
    const Tensor no = Tensor::scalar(ElementType::boolean(), Word{});
    iterate(builder_, loop.origin, [&](Index iteration) {
      add_body(*loop.bodies[0], carried, values);
      if (iteration == most) {
        return false;
      }
      count_step(loop);
      const NodeIds before = std::exchange(carried, add_body(*loop.bodies[1], carried, values));
      if (iteration >= std::ranges::min(counts)) {
        builder_.set_origin(loop.origin);
        const NodeId is_made = builder_.input(yes.type());
        for (std::size_t sample = 0; sample < counts.size(); ++sample) {
          batch_->samples[sample].push_back(iteration < counts[sample] ? yes : no);
        }
        for (std::size_t i = 0; i < carried.size(); ++i) {
          const bool has_changed = carried[i] != before[i];
          carried[i] = has_changed ? add_branch({is_made, carried[i], before[i]}) : before[i];
        }
      }
      return true;
    });
    return carried;
  }

  [[nodiscard]] Route route_to(const Step& loop) const {
    Route route{{loop.origin, std::nullopt}};
    for (const Frame* frame = builder_.frame(); frame != nullptr; frame = frame->outer.get()) {
      route.emplace_back(frame->holder, frame->iteration);
    }
    return route;
  }

  bool is_in_untaken_branch(bool may_see_arguments) {
    return std::ranges::any_of(guards_, [&](const Guard& guard) {
      if (!may_see_arguments && !builder_.is_constant(guard.selector)) {
        return false;
      }
      const auto selector = builder_.value_of(guard.selector);
      return selector && ops::chosen_operand(*selector, guard.branch_count + 1) != guard.branch + 1;
    });
  }

  NodeIds take_all_branches(const Step& step, NodeId selector, Values& values) {
    std::vector<NodeIds> choices(step.results.size(), {selector});
    for (std::size_t branch = 0; branch < step.bodies.size(); ++branch) {
      guards_.push_back({selector, branch, step.bodies.size()});
      const NodeIds returned = add_body(*step.bodies[branch], {}, values);
      guards_.pop_back();
      for (std::size_t i = 0; i < choices.size(); ++i) {
        choices[i].push_back(returned[i]);
      }
    }
    builder_.set_origin(step.origin);
    return mapped(choices, [&](const NodeIds& parents) { return add_branch(parents); });
  }

  NodeId add_branch(const NodeIds& parents) {
    return builder_.add_declared(ops::branch_kind, parents, {}, builder_.type_of(parents[1]));
  }

  [[noreturn]] void refuse(const Step& step, Diagnostic fault) const {
    fail(std::move(fault).at((*graph_.origins)[step.origin]));
  }

  const NestedGraph& graph_;
  Index step_count_;
  const CountedBatch* batch_;
  std::map<Route, Index>* counts_ = nullptr;
  Diagnostics errors_;
  Builder builder_{graph_.origins, errors_};
  std::vector<Guard> guards_;
  int depth_ = 0;
  bool awaits_arguments_ = false;
  Diagnostics warnings_;
  std::set<OriginId> warned_;
};

}  // namespace

void Body::append(Step step) {
  least_steps = saturating_add(least_steps, 1);
  for (const auto& inner : step.bodies) {
    depth = std::max(depth, inner->depth + 1);
    const bool may_be_skipped = step.form == Step::Form::loop && &inner == &step.bodies.back();
    least_steps = saturating_add(least_steps, may_be_skipped ? 0 : inner->least_steps);
  }
  steps.push_back(std::move(step));
}

Flattened flatten(const NestedGraph& graph, std::span<const Tensor> arguments,
                  Index earlier_steps) {
  return Flattener{graph, earlier_steps}.run(arguments);
}

Outcome<CheckedProgram> flatten_for_batch(const NestedGraph& graph,
                                          std::span<std::vector<Tensor>> samples) {
  CountedBatch batch{samples};
  for (const std::vector<Tensor>& arguments : samples) {
    auto program = Flattener{graph, 0}.run(arguments, &batch.counts.emplace_back()).program;
    if (!program) {
      program.error()[0].message += text(" (in sample ", batch.counts.size() - 1, ")");
      return program;
    }
  }
  return Flattener{graph, 0, &batch}.run({}).program;
}

Index unroll_while(Builder& builder, const std::function<bool(Index)>& goes_on,
                   const std::function<void(Index)>& body) {
  const OriginId loop = builder.origin();
  return iterate(builder, loop, [&](Index iteration) {
    if (!goes_on(iteration)) {
      return false;
    }
    if (iteration == max_iterations) {
      fail(error(codes::limit_exceeded, "this loop has not ended after ", max_iterations,
                 " iterations, which is the most that are unrolled")
               .at((*builder.program().origins)[loop]));
    }
    body(iteration);
    return true;
  });
}

void unroll(Builder& builder, Index count, const std::function<void(Index)>& body) {
  if (count > max_nodes) {
    fail(too_many_nodes());
  }
  const OriginId loop = builder.origin();
  for (Index iteration = 0; iteration < count; ++iteration) {
    builder.within({loop, iteration}, [&] { body(iteration); });
  }
}

void repeat(Builder& builder, Index count, Index& total, const std::function<bool(Index)>& body) {
  total = saturating_add(total, count);
  if (count > 0 && total > max_iterations) {
    fail(error(codes::limit_exceeded,
               "loops are unrolled, and make at most 10,000 iterations in all")
             .expecting(max_iterations, total));
  }
  iterate(builder, std::nullopt, [&](Index number) { return number < count && body(number); });
}

}  // namespace ulpscope
