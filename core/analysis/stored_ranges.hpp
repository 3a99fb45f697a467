#pragma once

// What a plan does to constants and weights. It takes no run to know.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/range.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// When the values of a weight that stays in its file are counted. Beside a run, it is read and
/// rounded once for both.
enum class Counting : std::uint8_t { at_once, beside_the_run };

struct StoredRange {
  OriginId origin;
  /// Empty for a constant.
  std::string weight;
  RangeUse use;
  std::optional<Quantisation> quantisation;
  /// The weight before and after its rounding, until `count` has entered it in `use`.
  std::optional<std::pair<Tensor, Tensor>> uncounted;

  /// It calls `fail` if memory runs out.
  void count(const Origins& origins);
};

void add_stored_range(std::vector<StoredRange>& ranges, const StoredRounding& rounding,
                      Counting counting);

/// Counts each weight just before a run first needs it.
class CountingAhead {
 public:
  /// Both must outlive it.
  CountingAhead(const Program& planned, std::span<StoredRange> ranges);

  /// Before this node is evaluated.
  void reach(NodeId id);

 private:
  const Origins& origins_;
  /// With the node that first needs each, which falls from front to back.
  std::vector<std::pair<NodeId, StoredRange*>> waiting_;
};

}  // namespace ulpscope
