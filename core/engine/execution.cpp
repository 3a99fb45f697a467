#include "engine/execution.hpp"

#include <cassert>
#include <new>

#include "engine/stacks.hpp"
#include "graph/dataflow.hpp"
#include "graph/limits.hpp"
#include "ops/branch.hpp"
#include "support/host.hpp"
#include "support/lists.hpp"

namespace ulpscope {

Execution::Execution(RunnableProgram program, std::span<const Tensor> arguments, Path path)
    : program_{std::move(program)},
      path_{path},
      last_use_(find_last_uses(*program_)),
      values_(program_->nodes.size()),
      flags_(program_->nodes.size()),
      is_needed_(program_->nodes.size(), true) {
  for (const NodeId output : program_->outputs) {
    last_use_[output] = last_use_.size();
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    values_[program_->inputs[i]] = arguments[i];
  }
}

void Execution::evaluate_only(std::vector<bool> is_asked) {
  is_needed_ = std::move(is_asked);
  for (NodeId id = is_needed_.size(); id-- > 0;) {
    const bool is_output = last_use_[id] == last_use_.size();
    is_needed_[id] = is_needed_[id] || is_output;
    if (is_needed_[id] && !values_[id]) {
      for (const NodeId parent : program_->nodes[id].parents) {
        is_needed_[parent] = true;
      }
    }
  }
}

const Tensor& Execution::advance_to(NodeId id) {
  assert(id + 1 >= next_);
  for (; next_ <= id; ++next_) {
    if (next_ > 0) {
      release_after(next_ - 1);
    }
    if (auto fault = fault_of([this] { evaluate(next_); })) {
      const Frame* const frame = program_->nodes[next_].frame.get();
      fail(std::move(*fault).at(program_->origin_of(next_)).in_frame(frame, *program_->origins));
    }
  }
  return value(id);
}

Run Execution::finish() && {
  advance_to(values_.size() - 1);
  const std::vector<Tensor> outputs = mapped(program_->outputs, [this](NodeId id) {
    try {
      return value(id).loaded();
    } catch (const std::bad_alloc&) {
      fail(no_memory_to("compute", program_->nodes[id].type).at(program_->origin_of(id)));
    }
  });
  collect_flags(false);
  std::vector<bool> is_untaken = untaken_nodes();
  for (NodeId id = 0; id < flags_.size(); ++id) {
    if (is_untaken[id]) {
      flags_[id] = Flags::none;
    }
  }
  return {outputs, std::move(flags_), std::move(is_untaken)};
}

/// By node id: whether the node is used, but only by branches that were not taken. This follows
/// from the graph alone, so it holds after any rewrite and in any saved form.
std::vector<bool> Execution::untaken_nodes() const {
  std::vector<bool> is_untaken(program_->nodes.size());
  for (const Node& node : program_->nodes) {
    for (const NodeId parent : node.parents) {
      is_untaken[parent] = true;
    }
  }
  for (const NodeId output : program_->outputs) {
    is_untaken[output] = false;
  }
  for (NodeId id = program_->nodes.size(); id-- > 0;) {
    if (is_untaken[id]) {
      continue;
    }
    const NodeIds& parents = program_->nodes[id].parents;
    const auto choice = choices_.find(id);
    for (const NodeId needed :
         choice == choices_.end() ? parents : NodeIds{parents[0], choice->second}) {
      is_untaken[needed] = false;
    }
  }
  return is_untaken;
}

void Execution::evaluate(NodeId id) {
  if (values_[id] || !is_needed_[id]) {
    return;
  }
  poll_host();
  const Node& node = program_->nodes[id];
  Arithmetic arithmetic{node.arithmetic, path_};
  arithmetic.raise(ignored_);
  values_[id] = evaluate_for_stack(*program_, id, values_of(node.parents), arithmetic);
  if (arithmetic.owes_flags()) {
    owing_.emplace(id, std::move(arithmetic));
  } else {
    flags_[id] = without(arithmetic.flags(), ignored_);
  }
  collect_flags(true);
  if (node.kind == ops::branch_kind) {
    choices_[id] = node.parents[ops::chosen_operand(value(node.parents[0]), node.parents.size())];
  }
}

Flags Execution::flags(NodeId id) const {
  const auto debtor = owing_.find(id);
  return debtor != owing_.end() ? without(debtor->second.flags(), ignored_) : flags_[id];
}

void Execution::collect_flags(bool waits_for_readers) {
  // A later node's pieces are made of an earlier one's, so that one is paid for too.
  for (auto debtor = owing_.end(); debtor != owing_.begin();) {
    const auto& [id, arithmetic] = *--debtor;
    if (!waits_for_readers || !arithmetic.owes_flags()) {
      flags_[id] = flags(id);
      debtor = owing_.erase(debtor);
    }
  }
}

void Execution::release_after(NodeId user) {
  const auto release = [&](NodeId id) {
    if (last_use_[id] == user) {
      values_[id].reset();
    }
  };
  release(user);
  for (const NodeId parent : program_->nodes[user].parents) {
    release(parent);
  }
}

std::vector<Tensor> Execution::values_of(const NodeIds& ids) const {
  return mapped(ids, [&](NodeId id) { return value(id); });
}

}  // namespace ulpscope
