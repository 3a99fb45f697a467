#pragma once

// Where a file rounds floats to integers in order to compute with them, as ONNX's QuantizeLinear
// and the operators that have one inside.

#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// The nodes of `convert(clamp(low, round(x / scale) + zero point, high))`.
struct IntegerQuantiser {
  /// Its second operand is the scale.
  NodeId division;
  /// What is rounded. It is the division, or integer sums times the division of their own scale.
  NodeId steps;
  NodeId rounding;
  NodeId clamp;
};

/// In a declared program or a planned one, in the order computed.
std::vector<IntegerQuantiser> find_integer_quantisers(const Program& program);

/// The type that it rounds to.
IntegerFormat quantised_type(const Program& program, const IntegerQuantiser& quantiser);

}  // namespace ulpscope
