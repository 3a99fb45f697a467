#pragma once

// Finding the node whose overflow or underflow does the harm. The first one to happen is often
// harmless, so this gives every node far more range, and takes it back until the output breaks.

#include <optional>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

struct RangeFault {
  /// Its effect may be small, if several nodes do the harm together.
  Suspect suspect;
  /// The error that is left when every node has more range.
  double error_with_range;
};

/// The node whose range breaks the output. There is none if more range would not help.
std::optional<RangeFault> search_ranges(Inquiry& inquiry);

/// Where many share the harm: the first whose range takes the output past its limit.
Suspect first_harmful_range(Inquiry& inquiry, const RangeFault& fault, double limit);

/// The error that is left when this node has more range, and so have those that must carry its
/// values on.
double error_with_range_from(Inquiry& inquiry, OriginId origin);

/// A few other nodes whose range alone does harm, the worst first.
std::vector<Suspect> other_range_faults(Inquiry& inquiry, const RangeFault& first);

}  // namespace ulpscope
