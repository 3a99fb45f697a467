#pragma once

#include <cstdint>

#include "number/rounding_rule.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

/// The rules that have an instruction for rounding to a whole number, or nearly so.
enum class WholeRounding : std::uint8_t { nearest, toward_zero, up, down, stochastic };

/// Rounds as `RuledArithmetic` does, as long as all stays finite and in range. It counts a number
/// in last places of the format, and rounds that count.
template <WholeRounding Way>
class RuledRounder {
 public:
  using V = Vector<double>;

  explicit RuledRounder(const Format& format)
      : smallest_normal_{splat(power_of_two<double>(format.min_exponent()))},
        last_place_{splat(power_of_two<double>(-format.fraction_bits))},
        adds_exactly_{format.max_exponent() + 2 - format.least_exponent() <=
                      formats::float64.precision()} {}

  /// `draws` are whole numbers, as `RoundingRule` has them.
  V add(V x, V y, V draws) {
    // Downward, and only then, a sum that cancels is -0.
    return round(Way == WholeRounding::down ? -sum_of(-x, -y) : sum_of(x, y), draws);
  }

  V multiply(V x, V y, V draws) {
    const V product = x * y;
    const V rounded = round(product, draws);
    tiny_ |= (magnitude(product) < smallest_normal_) & (rounded != product);
    return rounded;
  }

  /// Of all its results but the NaNs, which stay in their sums.
  [[nodiscard]] double largest() const { return greatest_lane(largest_); }
  /// A sum below the normal range is exact, so only a product can.
  [[nodiscard]] bool may_have_underflowed() const { return any(tiny_); }

 private:
  [[nodiscard]] V sum_of(V x, V y) const { return adds_exactly_ ? x + y : sum_to_odd(x, y); }

  V round(V x, V draws) {
    constexpr std::int64_t reciprocal_bits = std::int64_t{2} * formats::float64.bias
                                             << formats::float64.fraction_bits;
    const V spacing = at_least(binade(x), smallest_normal_) * last_place_;
    const V count = x * from_bits<double>(reciprocal_bits - bits_of(spacing));
    const V rounded = whole(count, draws) * spacing;
    largest_ = at_least(largest_, magnitude(rounded));
    return rounded;
  }

  static V whole(V count, V draws) {
    if constexpr (Way == WholeRounding::nearest) {
      return __builtin_elementwise_rint(count);
    } else if constexpr (Way == WholeRounding::toward_zero) {
      return __builtin_elementwise_trunc(count);
    } else if constexpr (Way == WholeRounding::up) {
      return __builtin_elementwise_ceil(count);
    } else if constexpr (Way == WholeRounding::down) {
      return __builtin_elementwise_floor(count);
    } else {
      constexpr double draw_count = 1 << RoundingRule::draw_bits;
      const V below = __builtin_elementwise_floor(magnitude(count));
      const Mask<double> goes_away = (magnitude(count) - below) * draw_count >= draw_count - draws;
      return with_sign_of(below + from_bits<double>(bits_of(splat(1.0)) & goes_away), count);
    }
  }

  V smallest_normal_;
  V last_place_;
  bool adds_exactly_;
  V largest_{};
  Mask<double> tiny_{};
};

}  // namespace ulpscope::lanes
