#include "analysis/stored_ranges.hpp"

#include <algorithm>
#include <new>

#include "graph/dataflow.hpp"
#include "graph/limits.hpp"

namespace ulpscope {

void StoredRange::count(const Origins& origins) {
  if (!uncounted) {
    return;
  }
  try {
    use = measure_range(uncounted->first, uncounted->second);
  } catch (const std::bad_alloc&) {
    fail(no_memory_to("round", uncounted->first.type()).at(origins[origin]));
  }
  uncounted.reset();
}

void add_stored_range(std::vector<StoredRange>& ranges, const StoredRounding& rounding,
                      Counting counting) {
  const auto& quantisation = rounding.quantisation;
  if (counting == Counting::beside_the_run && !quantisation && rounding.after.is_deferred()) {
    ranges.push_back({.origin = rounding.origin,
                      .weight = std::string{rounding.weight},
                      .uncounted = std::pair{rounding.before, rounding.after}});
    return;
  }
  const RangeUse use =
      quantisation ? measure_elements(rounding.before, rounding.after, quantisation->element)
                   : measure_range(rounding.before, rounding.after);
  if (rounding.is_continued) {
    ranges.back().use.add(use);
  } else {
    ranges.push_back({rounding.origin, std::string{rounding.weight}, use, quantisation});
  }
}

CountingAhead::CountingAhead(const Program& planned, std::span<StoredRange> ranges)
    : origins_{*planned.origins} {
  // What comes of weights alone is put off until a node that depends on the inputs reads it.
  const std::vector<bool> is_constant = find_constants(planned);
  const NodeId last = planned.nodes.size() - 1;
  NodeIds by_node(planned.nodes.size(), last);
  NodeIds by_origin(origins_.size(), last);
  for (NodeId id = planned.nodes.size(); id-- > 0;) {
    const Node& node = planned.nodes[id];
    const NodeId reader = is_constant[id] ? by_node[id] : id;
    by_origin[node.origin] = std::min(by_origin[node.origin], reader);
    for (const NodeId parent : node.parents) {
      by_node[parent] = std::min(by_node[parent], reader);
    }
  }
  for (StoredRange& range : ranges) {
    if (range.uncounted) {
      waiting_.emplace_back(by_origin[range.origin], &range);
    }
  }
  std::ranges::sort(waiting_, std::greater{});
}

void CountingAhead::reach(NodeId id) {
  for (; !waiting_.empty() && waiting_.back().first <= id; waiting_.pop_back()) {
    waiting_.back().second->count(origins_);
  }
}

}  // namespace ulpscope
