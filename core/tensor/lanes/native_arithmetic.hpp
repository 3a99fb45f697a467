#pragma once

#include <type_traits>

#include "tensor/lanes/vector.hpp"
#include "tensor/operation.hpp"

namespace ulpscope::lanes {

/// Arithmetic of binary32 or binary64 in lanes of its own, with flags.
///
/// The hardware gives the values, but WebAssembly reports no flags. So each operation looks for
/// lanes that might raise a flag that is not raised yet, and asks the exact arithmetic about those
/// alone. Flags are sticky, so the asking soon stops.
///
/// `add` and `multiply` are complete. The others raise nothing for a result that is not finite.
template <class LaneReal>
class NativeArithmetic {
 public:
  using Real = LaneReal;
  using V = Vector<Real>;

  explicit NativeArithmetic(const Format& /*format*/) {}

  /// A copy that need not look for these flags.
  [[nodiscard]] NativeArithmetic after(Flags raised) const {
    NativeArithmetic copy = *this;
    copy.flags_ = raised;
    return copy;
  }

  V add(V x, V y) {
    const V sum = x + y;
    note_special(x, y, sum);
    // A sum below the normal range is always exact, so it never underflows.
    if (!has(flags_, Flags::inexact)) {
      ask(is_finite(sum) & (sum_error(x, y, sum) != 0), Operation::add, x, y);
    }
    return sum;
  }

  V multiply(V x, V y) {
    const V product = x * y;
    note_special(x, y, product);
    if (!has(flags_, Flags::underflow)) {
      ask(is_small(product) & (x != 0) & (y != 0), Operation::multiply, x, y);
    }
    if (!has(flags_, Flags::inexact)) {
      const Mask<Real> fits = (is_short(x) & is_short(y)) | is_one_bit(x) | is_one_bit(y);
      ask(is_finite(product) & ~fits, Operation::multiply, x, y);
    }
    return product;
  }

  V divide(V x, V y) {
    const V quotient = x / y;
    if (!has(flags_, Flags::underflow)) {
      ask(is_small(quotient) & (x != 0), Operation::divide, x, y);
    }
    if (!has(flags_, Flags::inexact)) {
      ask(is_finite(quotient) & (x != 0) & ~is_one_bit(y), Operation::divide, x, y);
    }
    return quotient;
  }

  V square_root(V x) {
    const V root = __builtin_elementwise_sqrt(x);
    if (!has(flags_, Flags::inexact)) {
      ask(is_finite(root) & (x != 0), Operation::square_root, x, x);
    }
    return root;
  }

  [[nodiscard]] Flags flags() const { return flags_; }

 private:
  using Bits = Traits<Real>::Bits;
  static constexpr Format format = Traits<Real>::format;

  static Mask<Real> low_bits_are_zero(V x, int count) {
    return (bits_of(x) & ((Bits{1} << count) - 1)) == 0;
  }
  /// At most half the significand is in use.
  static Mask<Real> is_short(V x) { return low_bits_are_zero(x, (format.precision() + 1) / 2); }
  /// Zero or a power of two.
  static Mask<Real> is_one_bit(V x) { return low_bits_are_zero(x, format.fraction_bits); }
  /// A tiny number can round up to the smallest normal one.
  static Mask<Real> is_small(V x) { return magnitude(x) <= std::numeric_limits<Real>::min(); }

  void note_special(V x, V y, V result) {
    const Mask<Real> special = ~is_finite(result);
    if (!any(special)) [[likely]] {
      return;
    }
    if (any(special & is_finite(x) & is_finite(y))) {
      flags_ |= Flags::overflow | Flags::inexact;
    }
    if (any(is_nan(result) & ~(is_nan(x) | is_nan(y)))) {
      flags_ |= Flags::invalid;
    }
  }

  void ask(Mask<Real> doubtful, Operation operation, V x, V y) {
    if (any(doubtful)) [[unlikely]] {
      flags_ |= exact_flags(doubtful, operation, x, y);
    }
  }

  [[gnu::noinline]] static Flags exact_flags(Mask<Real> doubtful, Operation operation, V x, V y) {
    const auto word = [](Real value) {
      return Word{std::bit_cast<std::make_unsigned_t<Bits>>(value)};
    };
    Flags flags = Flags::none;
    for (std::size_t lane = 0; lane < lane_count<Real>; ++lane) {
      if (doubtful[lane] != 0) {
        flags |= apply_exactly(operation, format, std::array{word(x[lane]), word(y[lane])}).flags;
      }
    }
    return flags;
  }

  Flags flags_ = Flags::none;
};

}  // namespace ulpscope::lanes
