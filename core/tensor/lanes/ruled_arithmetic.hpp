#pragma once

#include <array>
#include <cstdint>

#include "number/rounding_rule.hpp"
#include "tensor/blocks.hpp"
#include "tensor/lanes/rounder.hpp"
#include "tensor/scalar_operation.hpp"

namespace ulpscope::lanes {

/// Arithmetic of a narrow format under any rule, in binary64 lanes, with flags. It is
/// `round_by_rule` with binary64 as the wider format.
class RuledArithmetic {
 public:
  using V = Vector<double>;

  RuledArithmetic(const Format& format, const RoundingRule& rule)
      : rounder_{format},
        rule_{rule},
        beyond_{splat(scalar::to_double(format, format.beyond(false)))} {}

  /// Sets the draws of the next rounding, if the rule has any. The lanes hold these two elements.
  void draw(std::uint64_t key, std::array<std::uint64_t, 2> elements, std::uint64_t step = 0) {
    if (rule_.choice == RoundingRule::Choice::stochastic) {
      draws_ = V{static_cast<double>(stochastic_draw(key, elements[0], step)),
                 static_cast<double>(stochastic_draw(key, elements[1], step))};
    }
  }

  V add(V x, V y) {
    // Downward, and only then, a sum that cancels is -0.
    const bool is_downward = rule_.direction == Rounding::toward_negative;
    return round_result(x, y, is_downward ? -sum_to_odd(-x, -y) : sum_to_odd(x, y));
  }

  V multiply(V x, V y) { return round_result(x, y, x * y); }

  /// `x` is exact, or rounded to odd. An infinity stays.
  V round(V x) {
    const V size = magnitude(x);
    const bool is_nearest =
        rule_.direction == Rounding::nearest_even || rule_.direction == Rounding::nearest_away;
    V rounded;
    Mask<double> passes_largest{};
    if (rule_.choice == RoundingRule::Choice::odd) {
      rounded = rounder_.round(x, is_even(size));
    } else if (rule_.choice == RoundingRule::Choice::stochastic) {
      rounded = rounder_.round(x, is_drawn_away(size));
      passes_largest = ~passes_largest;
    } else {
      rounded = rounder_.round(x, rule_.direction);
      passes_largest =
          is_nearest ? ~passes_largest : Rounder<double>::goes_away(x, rule_.direction);
    }
    return within_range(x, rounded, rule_.saturates ? Mask<double>{} : passes_largest);
  }

  [[nodiscard]] Flags flags() const {
    return rounder_.flags() | (any(invalid_) ? Flags::invalid : Flags::none) |
           (any(overflow_) ? Flags::overflow | Flags::inexact : Flags::none) |
           (any(flushed_) ? Flags::underflow | Flags::inexact : Flags::none);
  }

 private:
  V round_result(V x, V y, V result) {
    invalid_ |= is_nan(result) & ~(is_nan(x) | is_nan(y));
    return round(result);
  }

  /// Whether the neighbour toward zero ends in a 0.
  [[nodiscard]] Mask<double> is_even(V size) const {
    const V half = rounder_.truncated_size(size) / rounder_.spacing(size) / 2;
    return half == __builtin_elementwise_floor(half);
  }

  [[nodiscard]] Mask<double> is_drawn_away(V size) const {
    constexpr double draw_count = 1 << RoundingRule::draw_bits;
    const V discarded = (size - rounder_.truncated_size(size)) / rounder_.spacing(size);
    return discarded * draw_count >= draw_count - draws_;
  }

  V within_range(V x, V rounded, Mask<double> passes_largest) {
    V size = magnitude(rounded);
    const Mask<double> overflows = (size > rounder_.largest()) & is_finite(x);
    overflow_ |= overflows;
    size = overflows ? (passes_largest ? beyond_ : rounder_.largest()) : size;
    if (rule_.flushes) {
      const Mask<double> subnormal = (size > 0) & (size < rounder_.smallest_normal());
      flushed_ |= subnormal;
      size = subnormal ? V{} : size;
    }
    return with_sign_of(size, x);
  }

  Rounder<double> rounder_;
  RoundingRule rule_;
  V beyond_;
  V draws_{};
  Mask<double> invalid_{};
  Mask<double> overflow_{};
  Mask<double> flushed_{};
};

/// The same for the vectors of one block, in order.
class RuledBlock {
 public:
  /// For `make_kernel`.
  static auto begin(const Format& format, const RoundingRule& rule, std::uint64_t key) {
    return [fresh = RuledArithmetic{format, rule}, key](Flags, const Block& block) {
      return RuledBlock{fresh, key, block.start};
    };
  }

  RuledArithmetic& next() {
    arithmetic_.draw(key_, {element_, element_ + 1});
    element_ += lane_count<double>;
    return arithmetic_;
  }

  [[nodiscard]] Flags flags() const { return arithmetic_.flags(); }

 private:
  RuledBlock(const RuledArithmetic& arithmetic, std::uint64_t key, std::uint64_t element)
      : arithmetic_{arithmetic}, key_{key}, element_{element} {}

  RuledArithmetic arithmetic_;
  std::uint64_t key_;
  std::uint64_t element_;
};

}  // namespace ulpscope::lanes
