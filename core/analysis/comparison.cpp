#include "analysis/comparison.hpp"

#include <algorithm>
#include <list>

#include "analysis/stops.hpp"
#include "analysis/verdict/margins.hpp"
#include "analysis/watcher.hpp"
#include "engine/costs.hpp"
#include "engine/deferral.hpp"
#include "ops/quantise.hpp"

namespace ulpscope {
namespace {

/// Tells how far the runs of all the samples have come, by the work of their nodes.
class Pace {
 public:
  Pace(const Program& program, const SampleOutputs& samples, const Progress& progress)
      : progress_{progress}, sample_count_{static_cast<double>(samples.size())} {
    const std::vector<Streaming> streaming =
        progress ? find_streaming(program) : std::vector<Streaming>{};
    double work = 0;
    for (NodeId id = 0; id < streaming.size(); ++id) {
      // What is made in pieces takes its time when it is read, and its reader counts it.
      work += streaming[id].is_made_in_pieces ? 1 : static_cast<double>(work_of(program, id));
      work_through_.push_back(work);
    }
  }

  void pass(const Stack& stack, NodeId id) const {
    if (progress_) {
      const double part =
          static_cast<double>(stack.count) * work_through_[id] / work_through_.back();
      progress_((static_cast<double>(stack.first) + part) / sample_count_);
    }
  }

 private:
  const Progress& progress_;
  double sample_count_;
  std::vector<double> work_through_;
};

/// A scale that follows the values clips by design.
bool shows_overflow(const Node& node, Flags flags) {
  return flags != Flags::none &&
         !(node.kind == ops::quantise_kind && ops::quantisation_of(node).is_dynamic());
}

/// One stack through the reference, and through the watchers beside it.
class SideBySide {
 public:
  SideBySide(Reference& reference, const Stack& stack, Index budget)
      : reference_{reference},
        stack_{stack},
        checkpoints_{reference.checkpoints.contains({stack.first, stack.count})
                         ? reference.checkpoints[{stack.first, stack.count}]
                         : Checkpoints{reference.planned, budget}},
        run_{checkpoints_.replay(reference.planned, stack.arguments)} {}

  void run(std::span<Column> columns, const Pace& pace) && {
    const Planned& planned = reference_.planned;
    const bool lacks_outputs = reference_.outputs.size() < stack_.first + stack_.count;
    const NodeIds witnesses = lacks_outputs ? find_witnesses(*planned.program) : NodeIds{};
    std::vector<Tensor> witnessed;
    std::list<Watcher> watchers;
    for (Column& column : columns) {
      if (!column.refusal) {
        watchers.emplace_back(column, planned, stack_);
      }
    }
    for (NodeId declared = 0; declared < planned.stored.size(); ++declared) {
      const std::optional<NodeId>& id = planned.stored[declared];
      if (!id) {
        continue;
      }
      while (witnessed.size() < witnesses.size() && witnesses[witnessed.size()] <= *id) {
        witnessed.push_back(run_.advance_to(witnesses[witnessed.size()]));
      }
      const Tensor& value = run_.advance_to(*id);
      checkpoints_.offer(declared, value);
      for (Watcher& watcher : watchers) {
        watcher.watch(declared, value);
      }
      pace.pass(stack_, *id);
    }
    const std::vector<Tensor> outputs = std::move(run_).finish().outputs;
    std::ranges::for_each(watchers, &Watcher::finish);

    std::ranges::for_each(watchers, &Watcher::report);
    reference_.checkpoints[{stack_.first, stack_.count}] = std::move(checkpoints_);
    if (lacks_outputs) {
      const Program& program = *planned.program;
      reference_.outputs.resize(stack_.first);
      reference_.witnesses.resize(stack_.first);
      reference_.outputs.append_range(stack_.split(program, program.outputs, outputs));
      reference_.witnesses.append_range(stack_.split(program, witnesses, witnessed));
    }
  }

 private:
  Reference& reference_;
  const Stack& stack_;
  Checkpoints checkpoints_;
  Execution run_;
};

/// Counts the weights that are left, which are all that is known of nodes before they are measured.
void clear_nodes(Column& column, const Origins& origins) {
  column.nodes.assign(origins.size(), {});
  for (StoredRange& stored : column.stored_ranges) {
    stored.count(origins);
    if (!stored.weight.empty()) {
      column.nodes[stored.origin].operands.add(stored.use);
    }
  }
}

}  // namespace

Column Column::of(const CheckedProgram& program, Treatments treatments, Counting counting) {
  Column column{.treatments = std::move(treatments)};
  auto planned = apply_treatments(program, column.treatments, [&](const StoredRounding& rounding) {
    add_stored_range(column.stored_ranges, rounding, counting);
  });
  if (planned) {
    column.planned = std::move(*planned);
  } else {
    column.refusal = planned.error()[0];
  }
  if (counting == Counting::at_once || column.refusal) {
    clear_nodes(column, *program->origins);
  }
  return column;
}

Column Column::under(const CheckedProgram& program, const Plan& plan, Counting counting) {
  Column column = of(program, treatments_of(*program, plan), counting);
  column.plan = plan;
  return column;
}

Column Column::afresh() const {
  if (!planned) {
    return *this;
  }
  Column column{treatments, planned, stored_ranges};
  column.plan = plan;
  clear_nodes(column, *planned->program->origins);
  return column;
}

void run_column(Column& column, const SampleOutputs& samples, const Progress& progress) {
  const RunnableProgram& program = column.planned->program;
  const Pace pace{*program, samples, progress};
  SampleOutputs outputs;
  CountingAhead weights{*program, column.stored_ranges};
  bool may_overflow = false;
  const auto run_stack = [&](const Stack& stack) {
    Execution execution{program, stack.arguments};
    // These two are the costly ones to look for.
    execution.ignore_flags(Flags::inexact | Flags::underflow);
    for (NodeId id = 0; id < program->nodes.size(); ++id) {
      weights.reach(id);
      execution.advance_to(id);
      pace.pass(stack, id);
    }
    const Run run = std::move(execution).finish();
    outputs.append_range(stack.split(*program, program->outputs, run.outputs));
    for (NodeId id = 0; id < program->nodes.size(); ++id) {
      may_overflow = may_overflow || shows_overflow(program->nodes[id], run.node_flags[id]);
    }
  };
  auto refusal = stop_of([&] { for_each_stack(*program, samples, run_stack); });
  clear_nodes(column, *program->origins);
  // An infinity that is stored as the largest number may raise no flag where it is used.
  const auto is_beyond = [](const StoredRange& stored) { return stored.use.beyond() > 0; };
  column.may_overflow =
      may_overflow || refusal || std::ranges::any_of(column.stored_ranges, is_beyond);
  column.refusal = std::move(refusal);
  column.outputs = std::move(outputs);
}

void measure_columns(Reference& reference, std::span<Column> columns, const SampleOutputs& samples,
                     const Progress& progress) {
  const Program& program = *reference.planned.program;
  const Pace pace{program, samples, progress};
  for_each_stack(program, samples, [&](const Stack& stack) {
    SideBySide{reference, stack, most_bytes_remembered / std::ssize(samples)}.run(columns, pace);
  });
  for (Column& column : columns) {
    column.is_measured = true;
  }
}

}  // namespace ulpscope
