#pragma once

#include <cassert>

#include "number/cast.hpp"
#include "number/rounding.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

/// Rounds lanes, taken as exact, to a narrower format, and gathers `inexact` and `underflow`.
///
/// It adds and subtracts a power of two whose last place is the format's spacing, which makes the
/// hardware do the rounding. Overflow is left to the caller: a result may pass `largest()`. Near
/// the top of the lane's own range, where that power does not exist, the result is a NaN.
template <class Real>
class Rounder {
 public:
  using V = Vector<Real>;

  /// The two spare bits keep the sum in one binade, and give the threshold of tininess a value.
  static bool suits(const Format& format) {
    return holds<Real>(format) && format.precision() + 2 <= Traits<Real>::format.precision();
  }

  explicit Rounder(const Format& format)
      : largest_{splat(static_cast<Real>(scalar::to_double(format, format.largest())))},
        smallest_normal_{splat(power_of_two<Real>(format.min_exponent()))},
        smallest_subnormal_{splat(power_of_two<Real>(format.least_exponent()))},
        top_binade_{splat(power_of_two<Real>(format.max_exponent() + 1))},
        lift_{splat(power_of_two<Real>(Traits<Real>::format.precision() - format.precision()))},
        last_place_{splat(power_of_two<Real>(-format.fraction_bits))} {
    assert(suits(format));
  }

  [[nodiscard]] V largest() const { return largest_; }
  [[nodiscard]] V smallest_normal() const { return smallest_normal_; }

  /// Up to this size no result is a NaN.
  [[nodiscard]] V reach() const { return std::numeric_limits<Real>::max() / (2 * lift_); }

  /// To nearest, a number is tiny below this midpoint.
  [[nodiscard]] V tiny_below() const { return smallest_normal_ - (smallest_subnormal_ / 4); }

  /// To nearest, ties to even, with no flags. The operand is not negative.
  [[nodiscard]] V nearest_size(V size) const {
    const V lifted = scale_of(size) * lift_;
    return (size + lifted) - lifted;
  }

  /// The same toward zero.
  [[nodiscard]] V truncated_size(V size) const {
    const V near = nearest_size(size);
    return near > size ? near - spacing(size) : near;
  }

  /// The format's last place at this size.
  [[nodiscard]] V spacing(V size) const { return scale_of(size) * last_place_; }

  V nearest(V x) {
    const V size = magnitude(x);
    return finish(x, nearest_size(size), size < tiny_below());
  }

  V round(V x, Rounding rounding) {
    if (rounding == Rounding::nearest_even) {
      return nearest(x);
    }
    if (rounding != Rounding::nearest_away) {
      return round(x, goes_away(x, rounding));
    }
    const V size = magnitude(x);
    const V step = spacing(size);
    const V near = nearest_size(size);
    return finish(x, size - near == step / 2 ? near + step : near, size < tiny_below());
  }

  /// Away from zero in the lanes of `away`, and toward it in the others.
  V round(V x, Mask<Real> away) {
    const V size = magnitude(x);
    const V below = truncated_size(size);
    const V above = below < size ? below + spacing(size) : below;
    const Mask<Real> tiny =
        away ? size <= smallest_normal_ - (smallest_subnormal_ / 2) : size < smallest_normal_;
    return finish(x, away ? above : below, tiny);
  }

  /// For a direction other than to nearest.
  static Mask<Real> goes_away(V x, Rounding rounding) {
    if (rounding == Rounding::toward_positive) {
      return x > 0;
    }
    if (rounding == Rounding::toward_negative) {
      return x < 0;
    }
    return rounding == Rounding::away_from_zero ? ~Mask<Real>{} : Mask<Real>{};
  }

  [[nodiscard]] Flags flags() const {
    return (any(inexact_) ? Flags::inexact : Flags::none) |
           (any(underflow_) ? Flags::underflow : Flags::none);
  }

 private:
  /// The binade that sets the spacing.
  [[nodiscard]] V scale_of(V size) const {
    return at_most(at_least(binade(size), smallest_normal_), top_binade_);
  }

  V finish(V x, V rounded_size, Mask<Real> tiny) {
    // Unlike !=, this is false for a NaN and for an infinity that stays.
    const Mask<Real> moved = magnitude(rounded_size - magnitude(x)) > 0;
    inexact_ |= moved;
    underflow_ |= moved & tiny;
    return with_sign_of(rounded_size, x);
  }

  V largest_;
  V smallest_normal_;
  V smallest_subnormal_;
  V top_binade_;
  V lift_;
  V last_place_;
  Mask<Real> inexact_{};
  Mask<Real> underflow_{};
};

}  // namespace ulpscope::lanes
