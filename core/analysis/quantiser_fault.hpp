#pragma once

#include <optional>

#include "analysis/inquiry.hpp"

namespace ulpscope {

/// What a quantiser to integers does to its operand.
struct QuantiserFault {
  IntegerFormat type;
  /// The largest, where each channel has its own.
  double step;
  Index count;

  /// Some of the values, and the error that they alone give.
  struct Loss {
    Index count;
    double largest;
    double effect;
  };
  Loss zeroed;
  Loss clipped;
};

/// There is none if the origin is no such quantiser.
std::optional<QuantiserFault> examine_quantiser(Inquiry& inquiry, OriginId origin);

}  // namespace ulpscope
