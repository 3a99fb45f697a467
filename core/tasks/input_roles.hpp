#pragma once

// What a program does with each input, as far as that tells which values make sense for it.

#include <optional>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

struct InputRole {
  /// Of a weight: the terms of each sum that it takes part in.
  std::optional<Index> fan_in;
  bool is_bias = false;
  /// It goes under a root or a logarithm, or divides something.
  bool is_positive = false;
  /// Of indices: the extent of the shortest axis that they index.
  std::optional<Index> index_limit;
  /// Whether that is the extent of a table that each index picks a row of, and is clamped to.
  bool picks_rows = false;
  /// By its name.
  bool is_mask = false;
};

/// In argument order.
std::vector<InputRole> find_input_roles(const Program& program);

}  // namespace ulpscope
