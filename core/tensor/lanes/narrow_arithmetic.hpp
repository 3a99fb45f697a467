#pragma once

#include "tensor/lanes/rounder.hpp"

namespace ulpscope::lanes {

/// Arithmetic of a narrow format in binary64 lanes, with flags.
///
/// `add` and `multiply` are complete. The others raise nothing for a result that is not finite.
class NarrowArithmetic {
 public:
  using Real = double;
  using V = Vector<double>;

  explicit NarrowArithmetic(const Format& format)
      : rounder_{format}, beyond_{splat(scalar::to_double(format, format.beyond(false)))} {}

  /// A copy that need not look for these flags.
  [[nodiscard]] NarrowArithmetic after(Flags raised) const {
    NarrowArithmetic copy = *this;
    copy.raised_ = raised;
    return copy;
  }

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

  /// The product is twice as long as the format, so here a second rounding could go wrong.
  V fused_multiply_add(V x, V y, V addend) { return round(sum_to_odd(x * y, addend)); }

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
    return overflows ? with_sign_of(beyond_, x) : rounded;
  }

  Rounder<double> rounder_;
  V beyond_;
  Flags raised_ = Flags::none;
  Mask<double> inexact_{};
  Mask<double> invalid_{};
  Mask<double> overflow_{};
};

}  // namespace ulpscope::lanes
