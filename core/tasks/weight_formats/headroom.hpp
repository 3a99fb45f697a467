#pragma once

// How near a plan comes to an overflow.

#include <optional>

#include "tasks/prepare.hpp"

namespace ulpscope::weight_formats {

struct Headroom {
  OriginId origin;
  Format format;
  /// The largest magnitude that the node stores or reads in it.
  double largest = 0;
  /// How many times that could double.
  double bits = 0;
};

/// Of the nodes with less range than float32, the tighter of the tightest on these samples and
/// `known`. What a scale follows cannot overflow, and does not count.
std::optional<Headroom> tightest_headroom(const Prepared& prepared, const Plan& plan,
                                          std::optional<Headroom> known = std::nullopt);

}  // namespace ulpscope::weight_formats
