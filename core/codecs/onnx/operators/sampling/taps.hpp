#pragma once

// Reading an image between its pixels. Places and weights are computed by `beyond_plans`, so a plan
// rounds each weight once, and the blending.

#include <functional>

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/site.hpp"

namespace ulpscope::onnx {

/// One pixel on one axis, for each sample.
struct Tap {
  /// An index equal to the axis' extent reads a zero.
  Value index;
  std::optional<Value> weight;
};

using Taps = std::vector<Tap>;

/// Inside `beyond_plans`: the index that a whole float64 place reads, which may lie off the axis.
using EdgeRule = Value (*)(const Value& place, Index extent);

Value zero_outside(const Value& place, Index extent);
Value nearest_edge(const Value& place, Index extent);

/// The 2 (linear) or 4 (cubic) pixels around each float64 position.
Taps taps_around(const Value& positions, Index count, Index extent, EdgeRule edge);

/// `images` is [batch, channel, spatial...], and `taps` has a list for each spatial axis. They
/// broadcast with the indices in `batch`, and the result has their shape and then the channels.
/// `combiner` joins the weighted pixels, with the last axis innermost.
Value sample(const Value& images, const Value& batch, const std::vector<Taps>& taps,
             std::string_view combiner = "add");

/// From [batch, spatial..., channel] to [batch, channel, spatial...].
Value with_channels_second(const Value& x);

}  // namespace ulpscope::onnx
