#pragma once

#include "tensor/lanes/rounder.hpp"

namespace ulpscope::lanes {

/// Arithmetic of a narrow format in binary64 lanes, with flags.
///
/// Within the bounds of `suits`, a binary64 product is exact, and a binary64 sum, quotient or root
/// lands on one of the format's numbers or midpoints only where that cannot change its rounding
/// (Figueroa 1995, Roux 2014). So rounding the hardware's result again gives the right word.
///
/// `add` and `multiply` are complete. The others raise nothing for a result that is not finite.
class NarrowArithmetic {
 public:
  using Real = double;
  using V = Vector<double>;

  static bool suits(const Format& format) {
    return format.precision() <= 25 && format.least_exponent() >= -511 &&
           format.max_exponent() <= 510;
  }

  NarrowArithmetic(const Format& format, Flags raised)
      : rounder_{format},
        beyond_{scalar::to_double(format, format.beyond(false))},
        raised_{raised} {}

  V add(V x, V y) {
    const V sum = x + y;
    if (!has(raised_, Flags::inexact)) {
      inexact_ |= magnitude(sum_error(x, y, sum)) > 0;
    }
    invalid_ |= is_nan(sum) & ~(is_nan(x) | is_nan(y));
    return round(sum);
  }

  V multiply(V x, V y) {
    const V product = x * y;
    invalid_ |= is_nan(product) & ~(is_nan(x) | is_nan(y));
    return round(product);
  }

  V divide(V x, V y) { return round(x / y); }
  V square_root(V x) { return round(__builtin_elementwise_sqrt(x)); }

  V fused_multiply_add(V x, V y, V addend) {
    // The product is twice as long as the format, so here a second rounding could go wrong.
    // Rounding the sum to odd, toward what was lost, makes it harmless.
    const V product = x * y;
    const V sum = product + addend;
    const V error = sum_error(product, addend, sum);
    const Mask<double> bits = bits_of(sum);
    const Mask<double> truncated = (bits ^ bits_of(error)) < 0 ? bits - 1 : bits;
    return round(magnitude(error) > 0 ? from_bits<double>(truncated | 1) : sum);
  }

  [[nodiscard]] Flags flags() const {
    return raised_ | rounder_.flags() | (any(inexact_) ? Flags::inexact : Flags::none) |
           (any(invalid_) ? Flags::invalid : Flags::none) |
           (any(overflow_) ? Flags::overflow | Flags::inexact : Flags::none);
  }

 private:
  V round(V x) {
    const V rounded = rounder_.nearest(x);
    const Mask<double> overflows = (magnitude(rounded) > rounder_.largest()) & is_finite(x);
    overflow_ |= overflows;
    return overflows ? with_sign_of(splat(beyond_), x) : rounded;
  }

  Rounder<double> rounder_;
  double beyond_;
  Flags raised_;
  Mask<double> inexact_{};
  Mask<double> invalid_{};
  Mask<double> overflow_{};
};

}  // namespace ulpscope::lanes
