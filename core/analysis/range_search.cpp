// Finding the node whose overflow or underflow does the harm. The first one to happen is often
// harmless, so this gives every node far more range, and takes it back until the output breaks.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/inquiry.hpp"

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

std::vector<Suspect> runners_up(Inquiry& inquiry, std::vector<OriginId> others, double baseline) {
  constexpr std::size_t most_tried = 4;
  const auto suspicion_of = [&](OriginId id) { return suspicion(inquiry.column.nodes[id]); };
  std::erase_if(others, [&](OriginId id) { return suspicion_of(id) == 0; });
  std::ranges::stable_sort(others, std::greater{}, suspicion_of);
  others.resize(std::min(others.size(), most_tried));

  std::vector<Suspect> suspects;
  for (const OriginId origin : others) {
    if (const double effect = error_with_narrow(inquiry, {&origin, 1}); effect > 2 * baseline) {
      suspects.push_back({origin, effect});
    }
  }
  std::ranges::stable_sort(suspects, std::greater{}, &Suspect::effect);
  return suspects;
}

}  // namespace

std::vector<Suspect> search_ranges(Inquiry& inquiry) {
  std::vector<OriginId> candidates = inquiry.origins_in_order();
  std::erase_if(candidates, [&](OriginId id) { return !inquiry.column.nodes[id].meets_range(); });
  if (candidates.empty()) {
    return {};
  }
  // Errors add roughly in squares, so this is where half of the harm is done.
  const double broken = inquiry.error() / std::numbers::sqrt2;
  const double baseline = error_with_narrow(inquiry, {});
  if (baseline >= broken) {
    return {};
  }

  // The first `sound` candidates can be narrow together, and the first `breaking` cannot.
  std::size_t sound = 0;
  std::size_t breaking = candidates.size();
  while (breaking - sound > 1) {
    const std::size_t middle = (sound + breaking) / 2;
    const double error = error_with_narrow(inquiry, std::span{candidates}.first(middle));
    (error >= broken ? breaking : sound) = middle;
  }
  const OriginId culprit = candidates[sound];
  std::vector<Suspect> suspects{{culprit, error_with_narrow(inquiry, {&culprit, 1})}};
  std::erase(candidates, culprit);
  suspects.append_range(runners_up(inquiry, std::move(candidates), baseline));
  return suspects;
}

}  // namespace ulpscope
