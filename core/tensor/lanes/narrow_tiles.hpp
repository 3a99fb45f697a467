#pragma once

#include "tensor/lanes/narrow_arithmetic.hpp"
#include "tensor/lanes/tile.hpp"

namespace ulpscope::lanes {

/// Rounds as `Rounder` does, with no flags and no regard for overflow. It loses the sign of a zero,
/// which a sum that starts from +0 cannot show.
template <class Real>
class QuietRounder {
 public:
  using V = Vector<Real>;

  explicit QuietRounder(const Format& format)
      : smallest_normal_{splat(power_of_two<Real>(format.min_exponent()))},
        // The factor 1.5 keeps the lifted sum in one binade for either sign.
        lift_{Real{1.5} *
              splat(power_of_two<Real>(Traits<Real>::format.precision() - format.precision()))} {}

  /// The magnitude up to which its results are right.
  [[nodiscard]] Real reach() const { return std::numeric_limits<Real>::max() / (2 * lift_[0]); }

  /// The binade that sets the spacing.
  [[nodiscard]] V scale_of(V x) const { return at_least(binade(x), smallest_normal_); }

  [[nodiscard]] V round(V x, V scale) const {
    const V lifted = scale * lift_;
    return (x + lifted) - lifted;
  }

 private:
  V smallest_normal_;
  V lift_;
};

/// A narrow format as long as nothing overflows or is infinite.
template <class LaneReal>
class InRange {
 public:
  using Real = LaneReal;
  using V = Vector<Real>;

  explicit InRange(const Format& format)
      : rounder_{format},
        splitter_{
            splat(power_of_two<Real>(Traits<Real>::format.precision() - format.precision()) + 1)} {}

  /// Veltkamp's splitting rounds to nearest, ties to even (Boldo 2006), in one step less. It knows
  /// no subnormals, but a sum that small is exact.
  [[nodiscard]] V add(V x, V y) const {
    const V sum = x + y;
    const V spread = sum * splitter_;
    return spread - (spread - sum);
  }

  [[nodiscard]] V multiply(V x, V y) const {
    const V product = x * y;
    return rounder_.round(product, rounder_.scale_of(product));
  }

 private:
  QuietRounder<Real> rounder_;
  V splitter_;
};

/// The same, and it notes how large the sums get.
template <class Real>
struct WatchingRange : InRange<Real> {
  Vector<Real> add(Vector<Real> x, Vector<Real> y) {
    peak = at_least(peak, magnitude(x + y));
    return InRange<Real>::add(x, y);
  }

  Vector<Real> peak{};
};

/// A narrow format with its infinities, for finite values within the rounder's reach.
template <class LaneReal, bool MayOverflow>
class WithInfinities {
 public:
  using Real = LaneReal;
  using V = Vector<Real>;

  explicit WithInfinities(const Format& format)
      : rounder_{format},
        top_scale_{binade(splat(rounder_.reach()))},
        largest_{splat(static_cast<Real>(scalar::to_double(format, format.largest())))},
        beyond_{splat(static_cast<Real>(scalar::to_double(format, format.beyond(false))))} {}

  V add(V x, V y) {
    const V sum = x + y;
    // A sum below the normal range is exact, so its spacing needs no floor.
    return round(sum, binade(sum));
  }

  V multiply(V x, V y) {
    const V product = x * y;
    return round(product, rounder_.scale_of(product));
  }

  [[nodiscard]] bool has_overflowed() const { return any(overflow_); }

 private:
  V round(V x, V scale) {
    // With a finite scale an infinity stays as it is.
    const V rounded = rounder_.round(x, at_most(scale, top_scale_));
    if constexpr (!MayOverflow) {
      return rounded;
    }
    const Mask<Real> overflows = (magnitude(rounded) > largest_) & (scale <= top_scale_);
    overflow_ |= overflows;
    const Mask<Real> change = bits_of(magnitude(rounded)) ^ bits_of(beyond_);
    return from_bits<Real>(bits_of(rounded) ^ (change & overflows));
  }

  QuietRounder<Real> rounder_;
  V top_scale_;
  V largest_;
  V beyond_;
  Mask<Real> overflow_{};
};

/// `NarrowArithmetic` on binary32 lanes, two at a time.
class NarrowInHalves {
 public:
  using Real = float;
  using V = Vector<float>;

  explicit NarrowInHalves(const NarrowArithmetic& wide) : wide_{wide} {}

  V add(V x, V y) { return join(wide_.add(low(x), low(y)), wide_.add(high(x), high(y))); }
  V multiply(V x, V y) {
    return join(wide_.multiply(low(x), low(y)), wide_.multiply(high(x), high(y)));
  }
  [[nodiscard]] Flags flags() const { return wide_.flags(); }

 private:
  using Wide = Vector<double>;

  static Wide low(V x) { return Wide{x[0], x[1]}; }
  static Wide high(V x) { return Wide{x[2], x[3]}; }
  static V join(Wide first, Wide second) {
    return __builtin_convertvector(__builtin_shufflevector(first, second, 0, 1, 2, 3), V);
  }

  NarrowArithmetic wide_;
};

/// Runs tiles of a narrow format, each on the quickest arithmetic that gets it right. Bounds would
/// rule out an overflow too seldom in formats of 8 bits, so a tile is tried first and then judged.
template <class LaneReal>
class NarrowTiles {
 public:
  using Real = LaneReal;

  /// Whether rounding the lane's sum or product again gives what one rounding would. A product
  /// that the lane itself has to round must be so small that it becomes zero by either route.
  static bool suits(const Format& format) {
    constexpr Format lane = Traits<Real>::format;
    const int least = format.least_exponent();
    return holds<Real>(format) && lane.precision() > 2 * format.precision() &&
           lane.least_exponent() <= std::max(2 * least, least - (2 * format.precision()));
  }

  explicit NarrowTiles(const Format& format)
      : in_range_{format},
        bounded_{format},
        overflowing_{format},
        checked_{format},
        reach_{QuietRounder<Real>{format}.reach()},
        limit_{std::min(reach_, scalar::to_double(format, format.largest()))},
        smallest_normal_{power_of_two<double>(format.min_exponent())},
        rounding_factor_{1 + power_of_two<double>(-format.precision())},
        stalling_factor_{power_of_two<double>(format.precision() + 1)},
        has_infinity_{format.has_infinity()} {}

  template <std::size_t Rows>
  void run(const Tile<Real, Rows>& tile, const Risks& risks, Flags& flags) const {
    const Flags open = without(risks.flags, flags);
    const bool watches_rounding = has(open, Flags::inexact) || has(open, Flags::underflow);
    if (!watches_rounding && (try_in_range(tile, risks) || try_infinities(tile, risks, flags))) {
      return;
    }
    using Checked = std::conditional_t<std::same_as<Real, float>, NarrowInHalves, NarrowArithmetic>;
    Checked checked{checked_.after(flags)};
    accumulate(checked, tile);
    flags = checked.flags();
  }

 private:
  /// A sum stops growing once half its last place is more than any rounded product. With few bits
  /// that comes soon, however many terms there are.
  [[nodiscard]] double stalled_sum(const Risks& risks) const {
    const double product = std::max(risks.largest_product * rounding_factor_, smallest_normal_);
    return std::max(risks.largest_start, binade(splat(product))[0] * stalling_factor_);
  }

  template <std::size_t Rows>
  [[nodiscard]] bool try_in_range(const Tile<Real, Rows>& tile, const Risks& risks) const {
    if (risks.has_infinity || risks.largest_product > limit_) {
      return false;
    }
    if (std::min(risks.largest_sum, stalled_sum(risks)) <= limit_) {
      InRange<Real> arithmetic = in_range_;
      accumulate(arithmetic, tile);
      return true;
    }
    WatchingRange<Real> arithmetic{in_range_};
    return try_to_accumulate(arithmetic, tile,
                             [&] { return greatest_lane(arithmetic.peak) <= limit_; });
  }

  template <std::size_t Rows>
  bool try_infinities(const Tile<Real, Rows>& tile, const Risks& risks, Flags& flags) const {
    // Only an infinity can make an operation invalid, and that leaves a NaN behind.
    const auto is_right = [&] {
      return !has_infinity_ || has(flags, Flags::invalid) || !has_nan(tile);
    };
    const auto attempt = [&](auto arithmetic) {
      if (!try_to_accumulate(arithmetic, tile, is_right)) {
        return false;
      }
      flags |= arithmetic.has_overflowed() ? Flags::overflow : Flags::none;
      return true;
    };
    return risks.largest_sum <= limit_ ? attempt(bounded_)
                                       : risks.largest_sum <= reach_ && attempt(overflowing_);
  }

  InRange<Real> in_range_;
  WithInfinities<Real, false> bounded_;
  WithInfinities<Real, true> overflowing_;
  NarrowArithmetic checked_;
  double reach_;
  double limit_;
  double smallest_normal_;
  double rounding_factor_;
  double stalling_factor_;
  bool has_infinity_;
};

}  // namespace ulpscope::lanes
