#pragma once

// A look at the values of chosen nodes, in the plan's run and in the reference's.

#include <functional>
#include <span>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

struct Seen {
  /// Declared.
  NodeId node;
  Tensor planned;
  Tensor reference;
};

/// One result of a node of the file, in one iteration.
struct Sighting {
  Seen result;
  /// The floats of other nodes that go into it.
  std::vector<Seen> operands;
};

/// Shows each result of these origins in the order computed, until `visit` gives false.
void visit_results(Inquiry& inquiry, std::span<const OriginId> origins,
                   const std::function<bool(const Sighting&)>& visit);

/// The plan's error when each result of these origins that `heals` accepts is replaced by the
/// reference's. It is the plan's own if none is.
double error_with_healed(Inquiry& inquiry, std::span<const OriginId> origins,
                         const std::function<bool(const Sighting&)>& heals);

/// Whether each element of the result has its own in the operand, by NumPy's broadcasting.
bool lines_up(const Seen& operand, const Seen& result);

}  // namespace ulpscope
