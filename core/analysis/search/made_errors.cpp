#include "analysis/search/made_errors.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/doubles.hpp"
#include "analysis/shadowed_run.hpp"
#include "graph/dataflow.hpp"
#include "tensor/movement.hpp"

namespace ulpscope {
namespace {

/// Errors are held exactly where they fit in 256 MiB, since only then does a tie that rounding made
/// come about again. Otherwise they keep their range and few digits, and the earliest are not held.
constexpr Index most_held_exactly = Index{1} << 25;
constexpr Index most_held = Index{1} << 27;
constexpr Format compact_format = Format::standard(11, 4);

/// What is not finite is a matter of range, and is left out.
Tensor finite_part(const Tensor& errors) {
  Arithmetic arithmetic;
  const Tensor sizes = arithmetic.apply(Operation::absolute, {errors});
  const Format& format = errors.element_type().format();
  const Tensor infinity = Tensor::scalar(format, format.beyond(false));
  return select(arithmetic.compare(sizes, Comparison::less, infinity), errors, constant(errors, 0));
}

struct Holding {
  bool is_exact;
  /// Whether the node is known to have met no NaN and no infinity.
  bool is_finite;
};

/// Those of a deferred weight are not held, but made again with it.
Tensor errors_made(const Tensor& stored, const Tensor& exact, Holding holding) {
  if (stored.is_deferred() && exact.is_deferred()) {
    const auto of_piece = [=](Arithmetic&, std::span<const Tensor> pieces) {
      return errors_made(pieces[0], pieces[1], holding);
    };
    const Tensor sample = errors_made(constant(stored, 0), constant(exact, 0), holding);
    return Arithmetic{}.in_pieces({stored, exact}, sample.element_type(), of_piece);
  }
  Tensor errors = difference(stored, exact);
  errors = holding.is_exact ? errors : Arithmetic{}.cast(errors, compact_format);
  return holding.is_finite ? errors : finite_part(errors);
}

Tensor with_errors(const Tensor& value, const Tensor& errors) {
  const auto add = [](Arithmetic& arithmetic, std::span<const Tensor> terms) {
    const ElementType& type = terms[0].element_type();
    return arithmetic.add(
        terms[0], terms[1].element_type() == type ? terms[1] : arithmetic.cast(terms[1], type));
  };
  Arithmetic arithmetic;
  arithmetic.raise(Flags::all);
  return errors.is_deferred() ? arithmetic.in_pieces({value, errors}, value.element_type(), add)
                              : add(arithmetic, std::array{value, errors});
}

/// The plan's run once more, as far as it is asked for errors.
class ErrorSource {
 public:
  explicit ErrorSource(const Inquiry& inquiry)
      : inquiry_{inquiry},
        run_{*inquiry.column.planned, inquiry.reference.planned, inquiry.arguments} {
    run_.run().ignore_flags();
  }

  Tensor errors_at(NodeId id, bool is_exact) {
    for (; next_ < id; ++next_) {
      if (inquiry_.reference.planned.stored[next_]) {
        run_.advance_to(next_);
      }
    }
    const auto [stored, exact] = run_.advance_to(next_++);
    const NodeStatistics& node = inquiry_.column.nodes[inquiry_.program->nodes[id].origin];
    const bool is_finite = node.has.is_finite() && node.result.beyond() == 0 &&
                           without(node.flags, Flags::inexact | Flags::underflow) == Flags::none;
    return errors_made(stored, exact, {is_exact, is_finite});
  }

 private:
  const Inquiry& inquiry_;
  ShadowedRun run_;
  NodeId next_ = 0;
};

bool has_deferred_weights(const Program& program) {
  return std::ranges::any_of(program.payload | std::views::values, [](const Weights& weights) {
    return std::ranges::any_of(weights | std::views::values,
                               [](const Weight& weight) { return weight.value.is_deferred(); });
  });
}

}  // namespace

MadeErrors::MadeErrors(Inquiry& inquiry, std::optional<NodeId> target)
    : inquiry_{inquiry}, target_{target} {
  const Program& program = *inquiry.program;
  const Planned& reference = inquiry.reference.planned;
  const std::vector<bool> is_needed =
      target ? find_ancestors(program, *target) : std::vector<bool>(program.nodes.size(), true);
  std::vector<bool> is_listed(inquiry.column.nodes.size());
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const OriginId origin = program.nodes[id].origin;
    const std::optional<NodeId>& stored = reference.stored[id];
    // Quantised integers are floats in the reference, and so have errors too.
    if (is_needed[id] && stored && reference.program->nodes[*stored].type.element.is_float() &&
        inquiry.column.nodes[origin].made.relative_error() > 0) {
      nodes_.push_back(id);
      if (!is_listed[origin]) {
        makers_.push_back(origin);
        is_listed[origin] = true;
      }
    }
  }
  hold_errors();
}

void MadeErrors::hold_errors() {
  const Program& program = *inquiry_.program;
  const std::vector<bool> is_free = has_deferred_weights(program)
                                        ? find_constants(program)
                                        : std::vector<bool>(program.nodes.size());
  // A replay that leaves out the first errors starts after them, so the last are the ones to hold.
  Index size = 0;
  std::size_t first = nodes_.size();
  for (; first > 0; --first) {
    const NodeId id = nodes_[first - 1];
    size += is_free[id] ? 0 : program.nodes[id].type.shape.element_count();
    if (size > most_held) {
      break;
    }
  }
  ErrorSource source{inquiry_};
  for (const NodeId id : std::span{nodes_}.subspan(first)) {
    held_.emplace(id, source.errors_at(id, size <= most_held_exactly));
  }
  inquiry_.count_runs(2);
}

std::vector<Tensor> MadeErrors::replay(std::span<const OriginId> origins) {
  const Program& program = *inquiry_.program;
  const Planned& reference = inquiry_.reference.planned;
  const std::vector<bool> is_member = mark_origins(program, origins);
  std::vector<OriginId> touched{std::from_range, origins};
  if (target_) {
    touched.push_back(program.nodes[*target_].origin);
  }
  inquiry_.count_runs(1);
  Execution run = inquiry_.reference_from(touched);
  ErrorSource source{inquiry_};
  for (const NodeId id : nodes_) {
    if (is_member[program.nodes[id].origin]) {
      const auto held = held_.find(id);
      const Tensor errors = held != held_.end() ? held->second : source.errors_at(id, true);
      run.replace(with_errors(run.advance_to(*reference.stored[id]), errors));
    }
  }
  return target_ ? std::vector{run.advance_to(*reference.stored[*target_])}
                 : std::move(run).finish().outputs;
}

}  // namespace ulpscope
