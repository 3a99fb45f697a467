#pragma once

// Ways to round beyond the directions of IEEE 754. Each is built on the exact arithmetic: compute
// in a wider format, rounding to odd, which keeps all that any later rounding needs to know.

#include <cstdint>
#include <functional>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope {

struct RoundingRule {
  enum class Choice : std::uint8_t {
    /// As `direction` says.
    directed,
    /// An inexact result takes the neighbour whose last bit is set.
    odd,
    /// Away from zero with a probability of the discarded fraction, cut to `draw_bits` bits.
    stochastic,
  };

  static constexpr int draw_bits = 24;
  /// The widest format that a rule other than the default can round to.
  static constexpr int max_width = 256;

  Rounding direction = Rounding::nearest_even;
  Choice choice = Choice::directed;
  /// An overflow gives the largest number, and so does an infinity that is cast.
  bool saturates = false;
  /// A subnormal result becomes zero.
  bool flushes = false;

  [[nodiscard]] bool is_nearest() const {
    return choice == Choice::directed && direction == Rounding::nearest_even;
  }

  friend bool operator==(const RoundingRule&, const RoundingRule&) = default;
};

/// One operation, computed in the format and direction given.
using Computation = std::function<Rounded(const Format&, Rounding)>;

/// Rounds the exact result to `format` by the rule. `operands` is the format that the computation
/// reads, and `draw` is below 2^draw_bits.
Rounded round_by_rule(const Format& format, const Format& operands, const RoundingRule& rule,
                      std::uint32_t draw, const Computation& compute);

}  // namespace ulpscope
