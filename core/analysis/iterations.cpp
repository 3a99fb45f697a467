#include "analysis/iterations.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/shadowed_run.hpp"
#include "analysis/wording.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// The nodes of the origin that lie in an iteration.
NodeIds repeated_nodes(const Program& program, OriginId origin) {
  NodeIds ids;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    if (node.origin == origin && !iterations_in(node.frame.get()).empty()) {
      ids.push_back(id);
    }
  }
  return ids;
}

const Frame* first_to_raise(Inquiry& inquiry, OriginId origin, Flags wanted) {
  const RunnableProgram& program = inquiry.column.planned->program;
  Execution run{program, inquiry.arguments};
  inquiry.count_runs(1);
  for (const NodeId id : repeated_nodes(*program, origin)) {
    run.advance_to(id);
    if (without(wanted, run.flags(id)) != wanted) {
      return program->nodes[id].frame.get();
    }
  }
  return nullptr;
}

const Frame* where_error_is_greatest(Inquiry& inquiry, const NodeIds& repeated) {
  const Planned& planned = *inquiry.column.planned;
  ShadowedRun run{planned, inquiry.reference.planned, inquiry.arguments};
  inquiry.count_runs(2);
  const Frame* worst = nullptr;
  double greatest = 0;
  for (NodeId id = 0; id <= repeated.back(); ++id) {
    if (!planned.stored[id]) {
      continue;
    }
    const auto [stored, exact] = run.advance_to(id);
    const double error = std::ranges::binary_search(repeated, id)
                             ? measure_distance(stored, exact).relative_error()
                             : 0;
    if (error > greatest) {
      greatest = error;
      worst = inquiry.program->nodes[id].frame.get();
    }
  }
  return worst;
}

Flags flags_of(Cause::Kind kind) {
  if (kind == Cause::Kind::invalid) {
    return Flags::invalid | Flags::divide_by_zero;
  }
  return kind == Cause::Kind::overflow ? Flags::overflow : Flags::underflow;
}

}  // namespace

std::vector<Iteration> iterations_in(const Frame* frame) {
  std::vector<Iteration> iterations;
  for (; frame != nullptr; frame = frame->outer.get()) {
    if (frame->holder && frame->iteration) {
      iterations.insert(iterations.begin(), {*frame->holder, *frame->iteration});
    }
  }
  return iterations;
}

std::string iteration_text(const std::vector<Iteration>& iterations, const Origins& origins) {
  return joined(mapped(iterations | std::views::reverse, [&](const Iteration& iteration) {
    return text("in iteration ", iteration.number, " of ",
                wording::mention(origins[iteration.loop]));
  }));
}

void add_iteration(Inquiry& inquiry, Cause& cause) {
  const NodeIds repeated =
      cause.origin ? repeated_nodes(*inquiry.program, *cause.origin) : NodeIds{};
  if (repeated.empty()) {
    return;
  }
  const Frame* const first = cause.kind == Cause::Kind::precision
                                 ? nullptr
                                 : first_to_raise(inquiry, *cause.origin, flags_of(cause.kind));
  cause.iterations =
      iterations_in(first != nullptr ? first : where_error_is_greatest(inquiry, repeated));
  if (!cause.iterations.empty()) {
    cause.message += text(first != nullptr ? " It first happens " : " Its own error is greatest ",
                          iteration_text(cause.iterations, *inquiry.program->origins), ".");
  }
}

}  // namespace ulpscope
