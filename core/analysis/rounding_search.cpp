// Finding the node whose rounding does the harm. The largest error made is often harmless, so this
// adds the errors that some nodes made to the reference run, and sees what reaches the output.
//
// They are the very errors of the plan's run. Rounding a node afresh would not do: it would blame
// each node that passes on, exactly, a value that an earlier one had rounded.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/doubles.hpp"
#include "analysis/inquiry.hpp"
#include "analysis/shadowed_run.hpp"
#include "analysis/stops.hpp"
#include "graph/dataflow.hpp"
#include "tensor/movement.hpp"

namespace ulpscope {
namespace {

/// Errors are held exactly where they fit in 256 MiB, since only then does a tie that rounding made
/// come about again. Otherwise they keep their range and few digits, and are taken in parts.
constexpr Index most_held_exactly = Index{1} << 25;
constexpr Index most_held = Index{1} << 27;
constexpr Format compact_format = Format::standard(11, 4);
constexpr std::size_t most_suspects = 4;

using Group = std::span<const OriginId>;

class RoundingSearch {
 public:
  RoundingSearch(Inquiry& inquiry, std::optional<NodeId> target)
      : inquiry_{inquiry},
        program_{*inquiry.program},
        reference_{inquiry.reference.planned},
        target_{target},
        end_{target ? *target + 1 : program_.nodes.size()},
        sizes_(inquiry.column.nodes.size()) {
    for (NodeId id = 0; id < end_; ++id) {
      const Node& node = program_.nodes[id];
      const bool is_held = reference_.stored[id] && is_real(id);
      sizes_[node.origin] += is_held ? node.type.shape.element_count() : 0;
    }
    if (target) {
      baseline_ = probe({});
    }
  }

  std::vector<Suspect> run() {
    std::vector<OriginId> group = hold_worst_group();
    std::vector<Suspect> suspects;
    while (!group.empty() && suspects.size() < most_suspects) {
      const int cost = static_cast<int>(std::bit_width(group.size())) + 2;
      if (!suspects.empty() && inquiry_.runs() + cost > Inquiry::run_budget) {
        break;
      }
      suspects.push_back(bisect(group));
      std::erase(group, suspects.back().origin);
    }
    std::erase_if(suspects, [](const Suspect& suspect) { return suspect.effect == 0; });
    std::ranges::stable_sort(suspects, std::greater{}, &Suspect::effect);
    return suspects;
  }

 private:
  /// Quantised integers are floats in the reference, and so have errors too.
  [[nodiscard]] bool is_real(NodeId id) const {
    return reference_.program->nodes[*reference_.stored[id]].type.element.is_float();
  }

  /// The nodes that made any error, in groups whose errors fit in memory. Most models need one.
  [[nodiscard]] std::vector<std::vector<OriginId>> groups() const {
    std::vector<std::vector<OriginId>> groups(1);
    Index held = 0;
    for (const OriginId origin : inquiry_.origins_in_order()) {
      if (sizes_[origin] > 0 && inquiry_.column.nodes[origin].made.relative_error() > 0) {
        if (held > 0 && held + sizes_[origin] > most_held) {
          groups.emplace_back();
          held = 0;
        }
        groups.back().push_back(origin);
        held += sizes_[origin];
      }
    }
    return groups;
  }

  std::vector<OriginId> hold_worst_group() {
    const auto all = groups();
    std::size_t worst = 0;
    double worst_effect = 0;
    for (std::size_t i = 0; i < all.size() && all.size() > 1; ++i) {
      hold_errors(all[i]);
      if (const double effect = effect_of(all[i]); effect > worst_effect) {
        worst = i;
        worst_effect = effect;
      }
    }
    hold_errors(all[worst]);
    return all[worst];
  }

  void hold_errors(Group group) {
    errors_.clear();
    const std::vector<bool> is_member = mark_origins(program_, group);
    Index size = 0;
    for (const OriginId origin : group) {
      size += sizes_[origin];
    }
    const bool is_exact = size <= most_held_exactly;
    ShadowedRun run{*inquiry_.column.planned, reference_, inquiry_.arguments};
    run.run().ignore_flags();
    for (NodeId id = 0; id < end_; ++id) {
      if (!reference_.stored[id]) {
        continue;
      }
      const auto [stored, exact] = run.advance_to(id);
      if (is_member[program_.nodes[id].origin] && is_real(id)) {
        errors_.emplace(id, errors_made(stored, exact, is_exact));
      }
    }
    inquiry_.count_runs(2);
  }

  /// Those of a deferred weight are not held, but made again with it.
  static Tensor errors_made(const Tensor& stored, const Tensor& exact, bool is_exact) {
    if (stored.is_deferred() && exact.is_deferred()) {
      const auto of_piece = [=](Arithmetic&, std::span<const Tensor> pieces) {
        return errors_made(pieces[0], pieces[1], is_exact);
      };
      const auto zero_like = [](const Tensor& x) { return constant(x, 0); };
      const Tensor sample = errors_made(zero_like(stored), zero_like(exact), is_exact);
      return Arithmetic{}.in_pieces({stored, exact}, sample.element_type(), of_piece);
    }
    const Tensor errors = difference(stored, exact);
    return finite_part(is_exact ? errors : Arithmetic{}.cast(errors, compact_format));
  }

  static Tensor with_errors(const Tensor& value, const Tensor& errors) {
    const auto add = [](Arithmetic& arithmetic, std::span<const Tensor> terms) {
      return arithmetic.add(terms[0], arithmetic.cast(terms[1], terms[0].element_type()));
    };
    Arithmetic arithmetic;
    return errors.is_deferred() ? arithmetic.in_pieces({value, errors}, value.element_type(), add)
                                : add(arithmetic, std::array{value, errors});
  }

  /// What is not finite is a matter of range, and is left out.
  static Tensor finite_part(const Tensor& errors) {
    Arithmetic arithmetic;
    const Tensor sizes = arithmetic.apply(Operation::absolute, {errors});
    const Format& format = errors.element_type().format();
    const Tensor infinity = Tensor::scalar(format, format.beyond(false));
    return select(arithmetic.compare(sizes, Comparison::less, infinity), errors,
                  constant(errors, 0));
  }

  /// The reference run, with the errors of these nodes added where they were made.
  std::vector<Tensor> probe(Group group) {
    inquiry_.count_runs(1);
    const std::vector<bool> is_member = mark_origins(program_, group);
    std::vector<OriginId> touched{std::from_range, group};
    if (target_) {
      touched.push_back(program_.nodes[*target_].origin);
    }
    Execution run = inquiry_.reference_from(touched);
    for (const auto& [id, errors] : errors_) {
      if (is_member[program_.nodes[id].origin]) {
        run.replace(with_errors(run.advance_to(*reference_.stored[id]), errors));
      }
    }
    return target_ ? std::vector{run.advance_to(*reference_.stored[*target_])}
                   : std::move(run).finish().outputs;
  }

  double effect_of(Group group) {
    double effect = std::numeric_limits<double>::infinity();
    // Errors that get the run refused keep this infinite effect.
    stop_of([&] {
      effect = target_ ? largest_error(probe(group), baseline_) : inquiry_.error_of(probe(group));
    });
    return effect;
  }

  /// Effects add roughly in squares, so one run tells which half of a group holds more.
  Suspect bisect(Group group) {
    double effect = effect_of(group);
    bool is_measured = true;
    while (group.size() > 1) {
      const Group first_half = group.first(group.size() / 2);
      const double part = effect_of(first_half);
      is_measured = 2 * part * part >= effect * effect;
      group = is_measured ? first_half : group.subspan(first_half.size());
      effect = is_measured ? part : std::sqrt((effect * effect) - (part * part));
    }
    return {group[0], is_measured ? effect : effect_of(group)};
  }

  Inquiry& inquiry_;
  const Program& program_;
  const Planned& reference_;
  std::optional<NodeId> target_;
  NodeId end_;
  /// By origin: how many errors it can make before the end.
  std::vector<Index> sizes_;
  /// The value of the target in the reference run.
  std::vector<Tensor> baseline_;
  /// By declared node.
  std::map<NodeId, Tensor> errors_;
};

}  // namespace

std::vector<Suspect> search_roundings(Inquiry& inquiry, std::optional<NodeId> target) {
  return RoundingSearch{inquiry, target}.run();
}

}  // namespace ulpscope
