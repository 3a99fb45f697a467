#pragma once

// What a node reads to compute a piece of its result.

#include <map>
#include <string>
#include <vector>

#include "analysis/extract/box.hpp"
#include "graph/program.hpp"

namespace ulpscope::extract {

struct Footprint {
  /// At least what was wanted. A softmax, for one, gives no less than a row.
  Box result;
  std::vector<Box> operands;
  /// Those that are not listed are read whole.
  std::map<std::string, Box> weights;
  /// Of a node that computes just `result`, from just these pieces.
  Attributes attributes;
};

/// No sum is shortened, so each element of the piece is computed as it was in the whole. An
/// operator that has no rule here is computed whole.
Footprint footprint_of(const Program& program, NodeId id, const Box& wanted);

}  // namespace ulpscope::extract
