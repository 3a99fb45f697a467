#include "analysis/search/birth.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/damage.hpp"
#include "analysis/doubles.hpp"
#include "analysis/search/rounding_search.hpp"
#include "analysis/search/sightings.hpp"
#include "graph/dataflow.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// True where the plan has no number, and the reference has one.
Tensor failures_in(const Seen& result) {
  TensorBuffer mask{ElementType::boolean(), result.planned.shape()};
  std::size_t place = 0;
  const auto mark = [&](double planned, double reference) {
    mask.set(place++, Word{!std::isfinite(planned) && std::isfinite(reference) ? 1U : 0U});
  };
  for_each_double(mark, result.planned, result.reference);
  return std::move(mask).finish();
}

/// The elements of one operand that go into the failures. Where the node mixes its elements, as a
/// softmax does, these are all of them.
class FailingPart {
 public:
  FailingPart(const Seen& operand, const Seen& result, const Tensor& failures)
      : node_{operand.node},
        failures_{lines_up(operand, result) ? std::optional{failures} : std::nullopt},
        planned_{part_of(operand.planned)},
        reference_{part_of(operand.reference)},
        error_{error_of(operand.planned)} {}

  [[nodiscard]] double error() const { return error_; }

  [[nodiscard]] Birth::Operand examine(Inquiry& inquiry) const {
    const auto first = [](const Tensor& values) { return DoubleReader{values}.next(1)[0]; };
    const Target target{node_, [this](const Tensor& value) { return error_of(value); }, error_};
    return {inquiry.program->nodes[node_].origin, failures_.has_value(), first(reference_),
            first(planned_), worst_roundings(inquiry, target)};
  }

 private:
  [[nodiscard]] Tensor part_of(const Tensor& operand) const {
    return failures_ ? take_where(*failures_, true, broadcast(operand, failures_->shape()))
                     : operand;
  }

  [[nodiscard]] double error_of(const Tensor& operand) const {
    return measure_distance(part_of(operand), reference_).relative_error();
  }

  NodeId node_;
  std::optional<Tensor> failures_;
  Tensor planned_;
  Tensor reference_;
  double error_;
};

/// The origins on the ways from one to another, both included.
std::vector<OriginId> origins_between(const Program& program, OriginId first, OriginId last) {
  const std::vector<bool> follows = find_dependents(program, {&first, 1});
  std::vector<bool> leads_on(program.nodes.size());
  std::vector<OriginId> origins;
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    if (follows[id] && (leads_on[id] || node.origin == last)) {
      origins.push_back(node.origin);
      for (const NodeId parent : node.parents) {
        leads_on[parent] = true;
      }
    }
  }
  return origins;
}

}  // namespace

Birth examine_birth(Inquiry& inquiry, OriginId origin) {
  std::optional<FailingPart> worst;
  visit_results(inquiry, {&origin, 1}, [&](const Sighting& sighting) {
    const Tensor failures = failures_in(sighting.result);
    if (!contains(failures, true)) {
      return true;
    }
    for (const Seen& operand : sighting.operands) {
      const FailingPart part{operand, sighting.result, failures};
      if (part.error() > (worst ? worst->error() : 0)) {
        worst = part;
      }
    }
    return false;
  });
  return {origin, worst.transform([&](const FailingPart& part) { return part.examine(inquiry); })};
}

std::optional<MarginFault> find_margin_fault(Inquiry& inquiry, OriginId birthplace) {
  const Program& program = *inquiry.program;
  std::vector<LostMargin> margins = find_lost_margins(program, inquiry.column.treatments);
  const std::vector<bool> is_on_trail = mark_origins(program, poison_trail(inquiry));
  std::erase_if(margins, [&](const LostMargin& margin) { return !is_on_trail[margin.fails_in]; });
  const auto first = std::ranges::find(margins, birthplace, &LostMargin::fails_in);
  if (first == margins.end()) {
    return std::nullopt;
  }
  MarginFault fault{*first};
  std::vector<OriginId> kept;
  for (const LostMargin& margin : margins) {
    kept.append_range(origins_between(program, margin.constant, margin.fails_in));
    if (margin.constant != first->constant &&
        !std::ranges::contains(fault.accomplices, margin.constant)) {
      fault.accomplices.push_back(margin.constant);
    }
  }
  fault.error_if_spared = inquiry.error_keeping(kept);
  return std::isfinite(fault.error_if_spared) ? std::optional{fault} : std::nullopt;
}

}  // namespace ulpscope
