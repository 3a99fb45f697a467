#include "analysis/comparison.hpp"

#include <list>
#include <new>
#include <utility>

#include "analysis/shadowed_run.hpp"
#include "analysis/stops.hpp"
#include "ops/quantise.hpp"

namespace ulpscope {
namespace {

/// One column, for the length of one sample.
class Watcher {
 public:
  Watcher(Column& column, const Planned& reference, std::span<const Tensor> arguments)
      : column_{column},
        program_{*column.planned->program},
        run_{*column.planned, reference, arguments} {}

  void watch(NodeId declared, const Tensor& reference) {
    attempt([&] {
      const NodeId stored = *column_.planned->stored[declared];
      try {
        for (; next_ <= stored; ++next_) {
          watch_quantiser(next_);
        }
        const auto [value, exact] = run_.advance_to(declared);
        seen_.emplace_back(stored, measure_node(value, exact, reference));
      } catch (const std::bad_alloc&) {
        fail(error(codes::out_of_memory, "there is not enough memory to measure this ",
                   program_.nodes[stored].type)
                 .at(program_.origin_of(stored)));
      }
    });
  }

  /// Only now is it known which branches were taken, and so which findings stand.
  void finish() {
    std::vector<Flags> flags;
    for (NodeId id = 0; id < next_; ++id) {
      flags.push_back(run_.run().flags(id));
    }
    std::vector<bool> is_untaken(program_.nodes.size());
    attempt([&] {
      Run run = std::move(run_.run()).finish();
      column_.outputs.push_back(std::move(run.outputs));
      flags = std::move(run.node_flags);
      is_untaken = std::move(run.is_untaken);
    });
    for (NodeId id = 0; id < flags.size(); ++id) {
      column_.nodes[program_.nodes[id].origin].flags |= flags[id];
    }
    for (const auto& [id, statistics] : seen_) {
      if (!is_untaken[id]) {
        column_.nodes[program_.nodes[id].origin].add(statistics);
      }
    }
  }

 private:
  template <class Work>
  void attempt(Work work) {
    if (!column_.refusal) {
      column_.refusal = stop_of(work);
    }
  }

  /// The elements lie inside the node, so it is computed once more to see them.
  void watch_quantiser(NodeId id) {
    const Node& node = program_.nodes[id];
    if (node.kind != ops::quantise_kind) {
      return;
    }
    run_.run().advance_to(id);
    Arithmetic arithmetic{node.arithmetic};
    const Tensor& operand = run_.run().value(node.parents[0]);
    ops::quantise(arithmetic, operand, ops::quantisation_of(node), node.list("axes"),
                  [&](const Tensor& scaled, const Tensor& elements) {
                    RangeUse use = measure_range(scaled, elements);
                    // The padding of a short block is no value.
                    use.count = operand.element_count();
                    seen_.emplace_back(id, NodeStatistics{.operands = use});
                  });
  }

  Column& column_;
  const Program& program_;
  ShadowedRun run_;
  NodeId next_ = 0;
  /// With the planned node that each is of.
  std::vector<std::pair<NodeId, NodeStatistics>> seen_;
};

}  // namespace

Column Column::of(const CheckedProgram& program, Treatments treatments) {
  Column column{.treatments = std::move(treatments)};
  column.nodes.resize(program->origins->size());
  auto planned = apply_treatments(program, column.treatments, [&](const StoredRounding& rounding) {
    const RangeUse use = measure_range(rounding.before, rounding.after);
    column.stored_ranges.push_back(
        {rounding.origin, std::string{rounding.weight}, use, rounding.quantisation});
    if (!rounding.weight.empty()) {
      column.nodes[rounding.origin].operands.add(use);
    }
  });
  if (planned) {
    column.planned = std::move(*planned);
  } else {
    column.refusal = planned.error()[0];
  }
  return column;
}

void compare_sample(Reference& reference, std::span<Column> columns,
                    std::span<const Tensor> arguments,
                    const std::function<void(double)>& progress) {
  std::list<Watcher> watchers;
  for (Column& column : columns) {
    if (!column.refusal) {
      watchers.emplace_back(column, reference.planned, arguments);
    }
  }
  const auto& stored = reference.planned.stored;
  Execution run{reference.planned.program, arguments};
  run.ignore_flags();
  for (NodeId declared = 0; declared < stored.size(); ++declared) {
    if (stored[declared]) {
      const Tensor& value = run.advance_to(*stored[declared]);
      for (Watcher& watcher : watchers) {
        watcher.watch(declared, value);
      }
    }
    if (progress) {
      progress(static_cast<double>(declared + 1) / static_cast<double>(stored.size()));
    }
  }
  reference.outputs.push_back(std::move(run).finish().outputs);
  for (Watcher& watcher : watchers) {
    watcher.finish();
  }
}

}  // namespace ulpscope
