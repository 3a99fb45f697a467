#pragma once

// The weights that a plan can quantise, and the room that they then take.

#include <vector>

#include "precision/treatment.hpp"

namespace ulpscope {

/// A product's operand, or a table that rows are picked from.
struct WeightRead {
  OriginId reader;
  Shape shape;
  /// Those along which values share a scale. Groups lie along the last.
  Indices axes;
  bool is_table = false;
};

/// A stored tensor with all that reads it so, directly or through views and casts.
struct ReadWeight {
  /// A constant, an argument, or a product that holds its own weight.
  NodeId holder;
  OriginId origin;
  Format declared;
  Index count = 0;
  bool is_argument = false;
  bool is_own = false;
  /// Whether some other node needs its values, so that it is also stored as it is.
  bool has_plain_reader = false;
  std::vector<WeightRead> reads;
};

/// In the order in which they are first read.
std::vector<ReadWeight> find_read_weights(const Program& program);

/// Packed elements, scales and zero points. Reads that quantise it alike share one copy, as tied
/// embeddings do.
double stored_bytes(const ReadWeight& weight, const Treatments& treatments);

}  // namespace ulpscope
