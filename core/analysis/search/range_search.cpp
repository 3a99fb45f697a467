#include "analysis/search/range_search.hpp"

#include <algorithm>
#include <numbers>

#include "analysis/search/suspicion.hpp"
#include "graph/dataflow.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// The error when only these nodes keep the range that the plan gives them.
double error_with_narrow(Inquiry& inquiry, std::span<const OriginId> narrow) {
  Treatments treatments = inquiry.column.treatments;
  for (Treatment& treatment : treatments) {
    treatment.has_extended_range = true;
  }
  for (const OriginId origin : narrow) {
    treatments[origin].has_extended_range = false;
  }
  return inquiry.error_under(treatments);
}

/// How suspect a node looks before any experiment: overflows first, then by the share lost.
double suspicion(const NodeStatistics& node) {
  const auto zeroed = static_cast<double>(node.result.zeroed + node.operands.zeroed);
  const auto count = static_cast<double>(node.result.count + node.operands.count);
  return static_cast<double>(node.overflows()) + (zeroed / std::max(count, 1.0));
}

std::vector<OriginId> origins_at_their_range(const Inquiry& inquiry) {
  std::vector<OriginId> origins = inquiry.origins_in_order();
  std::erase_if(origins, [&](OriginId id) { return !inquiry.column.nodes[id].meets_range(); });
  return origins;
}

/// The candidate at which the error reaches `broken`, as they lose their extra range in order.
Suspect first_to_break(Inquiry& inquiry, const std::vector<OriginId>& candidates, double broken) {
  const Splitter splitter{
      mapped(candidates, [&](OriginId id) { return suspicion(inquiry.column.nodes[id]); })};
  // The first `sound` candidates can be narrow together, and the first `breaking` cannot.
  std::size_t sound = 0;
  std::size_t breaking = candidates.size();
  while (breaking - sound > 1) {
    const std::size_t middle = splitter.middle(sound, breaking);
    const double error = error_with_narrow(inquiry, std::span{candidates}.first(middle));
    (error >= broken ? breaking : sound) = middle;
  }
  const OriginId culprit = candidates[sound];
  return {culprit, error_with_narrow(inquiry, {&culprit, 1})};
}

}  // namespace

std::optional<RangeFault> search_ranges(Inquiry& inquiry) {
  const std::vector<OriginId> candidates = origins_at_their_range(inquiry);
  if (candidates.empty()) {
    return std::nullopt;
  }
  const double broken = inquiry.error() / std::numbers::sqrt2;
  const double baseline = error_with_narrow(inquiry, {});
  if (baseline >= broken) {
    return std::nullopt;
  }
  return RangeFault{first_to_break(inquiry, candidates, broken), baseline};
}

Suspect first_harmful_range(Inquiry& inquiry, const RangeFault& fault, double limit) {
  std::vector<OriginId> candidates = origins_at_their_range(inquiry);
  candidates.erase(std::ranges::find(candidates, fault.suspect.origin) + 1, candidates.end());
  return first_to_break(inquiry, candidates, std::max(limit, 2 * fault.error_with_range));
}

double error_with_range_from(Inquiry& inquiry, OriginId origin) {
  const Program& program = *inquiry.program;
  const std::vector<bool> depends = find_dependents(program, {&origin, 1});
  Treatments treatments = inquiry.column.treatments;
  for (NodeId id = 0; id < depends.size(); ++id) {
    treatments[program.nodes[id].origin].has_extended_range |= depends[id];
  }
  return inquiry.error_under(treatments);
}

std::vector<Suspect> other_range_faults(Inquiry& inquiry, const RangeFault& first) {
  constexpr std::size_t most_tried = 4;
  const auto suspicion_of = [&](OriginId id) { return suspicion(inquiry.column.nodes[id]); };
  std::vector<OriginId> others = origins_at_their_range(inquiry);
  std::erase_if(others,
                [&](OriginId id) { return id == first.suspect.origin || suspicion_of(id) == 0; });
  std::ranges::stable_sort(others, std::greater{}, suspicion_of);
  others.resize(std::min(others.size(), most_tried));

  std::vector<Suspect> suspects;
  for (const OriginId origin : others) {
    const double effect = error_with_narrow(inquiry, {&origin, 1});
    if (effect > 2 * first.error_with_range) {
      suspects.push_back({origin, effect});
    }
  }
  std::ranges::stable_sort(suspects, std::greater{}, &Suspect::effect);
  return suspects;
}

}  // namespace ulpscope
