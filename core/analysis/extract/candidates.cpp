#include "analysis/extract/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "analysis/doubles.hpp"
#include "analysis/extract/narrowing.hpp"
#include "analysis/stops.hpp"
#include "analysis/wording.hpp"
#include "engine/execution.hpp"

namespace ulpscope::extract {
namespace {

/// About as many as a link can hold and still pass through mail and chat.
constexpr Index few_values = 1024;
constexpr int farthest_reach = 8;

/// The row-major index of the first stray NaN or infinity, or else of the largest error.
Index worst_element(const Tensor& tensor, const Tensor& reference) {
  Index index = 0;
  Index worst = 0;
  double largest = 0;
  for_each_difference(tensor, reference, [&](double value, double expected, double gap) {
    const bool is_stray = !std::isfinite(value) && std::isfinite(expected);
    const double error = is_stray ? std::numeric_limits<double>::infinity() : std::abs(gap);
    if (error > largest) {
      largest = error;
      worst = index;
    }
    ++index;
  });
  return worst;
}

/// A node's value under the plan, and in the reference run.
struct Values {
  Tensor planned;
  Tensor reference;

  [[nodiscard]] double error() const {
    return measure_distance(planned, reference).relative_error();
  }
};

class PairedRun {
 public:
  explicit PairedRun(const Scene& scene)
      : scene_{scene},
        planned_{scene.planned.program, scene.arguments},
        reference_{scene.reference.program, scene.arguments} {
    planned_.ignore_flags();
    reference_.ignore_flags();
  }

  /// There is no result once a run has been refused.
  std::optional<Values> advance_to(NodeId declared) {
    std::optional<Values> values;
    std::ignore = stop_of([&] {
      values = {planned_.advance_to(*scene_.planned.stored[declared]),
                reference_.advance_to(*scene_.reference.stored[declared])};
    });
    return values;
  }

 private:
  const Scene& scene_;
  Execution planned_;
  Execution reference_;
};

/// An element of one output.
struct Spot {
  std::size_t output;
  Index element;
};

std::optional<Spot> worst_spot(const Scene& scene, const NodeIds& outputs) {
  NodeIds in_order = outputs;
  std::ranges::sort(in_order);
  PairedRun run{scene};
  std::optional<Spot> worst;
  double worst_error = 0;
  for (const NodeId id : in_order) {
    const auto values = run.advance_to(id);
    if (!values) {
      break;
    }
    if (const double error = values->error(); error > worst_error) {
      worst_error = error;
      worst = {static_cast<std::size_t>(std::ranges::find(outputs, id) - outputs.begin()),
               worst_element(values->planned, values->reference)};
    }
  }
  return worst;
}

Candidates pieces_around(const Part& part, Spot spot) {
  const NodeId output = part.program->outputs[spot.output];
  const Shape& shape = part.program->nodes[output].type.shape;
  const Box element = box_around(shape, {spot.element, 1});
  Box row = element;
  if (!row.empty()) {
    row.back() = {0, shape.back()};
  }
  const std::string node = wording::mention(part.program->origin_of(output));
  Candidates pieces;
  for (const Box& wanted : {element, row}) {
    auto narrowed = narrow(part, spot.output, wanted);
    const Index count = narrowed ? narrowed->part.value_count() : part.value_count();
    if (count < part.value_count() && (pieces.empty() || count > pieces[0].part.value_count())) {
      const bool is_all = narrowed->box == whole_box(shape);
      pieces.push_back({std::move(narrowed->part),
                        is_all ? node : text(to_text(narrowed->box, shape), " of ", node)});
    }
  }
  return pieces;
}

}  // namespace

Outcome<Candidates> candidates_for(const Scene& scene, const Outline& outline) {
  return cut_out(scene.program, outline, scene.planned, scene.arguments).transform([&](Part part) {
    const auto spot = scene.keeps_tensors_whole ? std::nullopt : worst_spot(scene, outline.outputs);
    Candidates candidates = spot ? pieces_around(part, *spot) : Candidates{};
    candidates.push_back({std::move(part)});
    return candidates;
  });
}

std::optional<Candidates> Widening::next_round() {
  if (is_exhausted_) {
    return std::nullopt;
  }
  const Program& program = scene_.program;
  const OriginId symptom = cause_.shows_in.value_or(*cause_.origin);
  Candidates round;
  if (reach_ > farthest_reach) {
    add(outline_of(program, scene_.planned, Members(program.origins->size(), true),
                   program.outputs),
        round);
    is_exhausted_ = true;
    return round;
  }

  add(outline_to(symptom, reach_), round);
  const auto size_of = [](const Candidate& candidate) {
    return std::max(candidate.part.value_count(), few_values);
  };
  if (reach_ > 0 && !cause_.affected.empty()) {
    const std::vector<OriginId>& affected = cause_.affected;
    const auto place = std::ranges::find(affected, symptom) - affected.begin();
    const auto later = (place == std::ssize(affected) ? -1 : place) + reach_;
    const OriginId end = affected[std::min(later, std::ssize(affected) - 1)];
    add(outline_to(end, 0), round);
    add(outline_to(end, reach_), round);
  } else if (!round.empty() && size_of(round[0]) > few_values) {
    // An overflow, for one, is plain to see without the nodes that it harms.
    add(outline_to(*cause_.origin, 0), round);
  }
  reach_ = std::max(2 * reach_, 1);
  std::ranges::stable_sort(round, {}, size_of);
  return round;
}

Outline Widening::outline_to(OriginId end, int reach) const {
  std::vector<OriginId> sources{*cause_.origin};
  if (cause_.kind == Cause::Kind::invalid) {
    // The node that makes the NaN is innocent without those whose rounding led it there.
    std::ranges::transform(cause_.runners_up, std::back_inserter(sources), &Suspect::origin);
  }
  const NodeId output = first_damaged(end);
  return outline_of(scene_.program, scene_.planned,
                    members_between(scene_.program, sources, output), {output}, reach);
}

/// Of an origin's results, which a loop or a function may give many of. Failing that, the last.
NodeId Widening::first_damaged(OriginId origin) const {
  NodeIds results;
  for (NodeId id = 0; id < scene_.program.nodes.size(); ++id) {
    if (scene_.program.nodes[id].origin == origin && scene_.planned.stored[id]) {
      results.push_back(id);
    }
  }
  PairedRun run{scene_};
  return *std::ranges::find_if(results.begin(), results.end() - 1, [&](NodeId id) {
    const auto values = run.advance_to(id);
    return !values || values->error() > scene_.limit;
  });
}

void Widening::add(const Outline& outline, Candidates& round) {
  if (!std::ranges::contains(handed_out_, outline)) {
    handed_out_.push_back(outline);
    round.append_range(candidates_for(scene_, outline).value_or(Candidates{}));
  }
}

}  // namespace ulpscope::extract
