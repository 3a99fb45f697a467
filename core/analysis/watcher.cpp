#include "analysis/watcher.hpp"

#include <new>

#include "analysis/stops.hpp"
#include "ops/factors.hpp"
#include "ops/quantise.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

Watcher::Watcher(Column& column, const Planned& reference, const Stack& stack)
    : column_{column},
      program_{*column.planned->program},
      stack_{stack},
      run_{*column.planned, reference, stack.arguments} {}

void Watcher::attempt(const std::function<void()>& work) {
  if (stack_.count > 1) {
    work();
  } else if (!refusal_) {
    refusal_ = stop_of(work);
  }
}

void Watcher::watch(NodeId declared, const Tensor& reference) {
  attempt([&] {
    const NodeId stored = *column_.planned->stored[declared];
    try {
      for (; next_ <= stored; ++next_) {
        watch_quantiser(next_);
      }
      watch_result(declared, reference);
    } catch (const std::bad_alloc&) {
      fail(error(codes::out_of_memory, "there is not enough memory to measure this ",
                 program_.nodes[stored].type)
               .at(program_.origin_of(stored)));
    }
  });
}

void Watcher::watch_result(NodeId declared, const Tensor& reference) {
  const NodeId stored = *column_.planned->stored[declared];
  const Node& node = program_.nodes[stored];
  const auto [value, exact] = run_.advance_to(declared);
  if (!is_stacked(node, value) && !is_stacked(node, exact) && !is_stacked(node, reference)) {
    seen_.push_back({stored, measure_node(value, exact, reference), stack_.count});
    return;
  }
  const Shape all = Shape{stack_.count} + node.type.shape;
  seen_.push_back(
      {stored,
       measure_node(broadcast(value, all), broadcast(exact, all), broadcast(reference, all)), 1});
}

/// The elements lie inside the node, so it is computed once more to see them.
void Watcher::watch_quantiser(NodeId id) {
  for (const auto& [parent, quantisation, axes] :
       ops::quantised_operands(program_, program_.nodes[id])) {
    run_.run().advance_to(id);
    const Node& node = program_.nodes[parent];
    const Tensor& operands = run_.run().value(parent);
    const Index distinct = is_stacked(node, operands) ? stack_.count : 1;
    for (Index sample = 0; sample < distinct; ++sample) {
      const Tensor operand = sample_of(node, operands, sample);
      RangeUse use;
      Arithmetic arithmetic{program_.nodes[id].arithmetic};
      ops::quantise(arithmetic, operand, quantisation, axes,
                    [&](const Tensor& scaled, const Tensor& elements) {
                      use.add(measure_elements(scaled, elements, quantisation.element));
                    });
      // The padding of a short block is no value.
      use.count = operand.element_count();
      seen_.push_back({id, {.operands = use}, stack_.count / distinct});
    }
  }
}

void Watcher::finish() {
  for (NodeId id = 0; id < next_; ++id) {
    ended_.node_flags.push_back(run_.run().flags(id));
  }
  ended_.is_untaken.resize(program_.nodes.size());
  attempt([&] { ended_ = std::move(run_.run()).finish(); });
}

/// Only now is it known which branches were taken, and so which findings stand.
void Watcher::report() {
  column_.refusal = refusal_;
  if (!refusal_) {
    column_.outputs.append_range(stack_.split(program_, program_.outputs, ended_.outputs));
  }
  for (NodeId id = 0; id < ended_.node_flags.size(); ++id) {
    column_.nodes[program_.nodes[id].origin].flags |= ended_.node_flags[id];
  }
  for (const auto& [id, statistics, repeats] : seen_) {
    for (Index i = 0; i < repeats && !ended_.is_untaken[id]; ++i) {
      column_.nodes[program_.nodes[id].origin].add(statistics);
    }
  }
}

}  // namespace ulpscope
