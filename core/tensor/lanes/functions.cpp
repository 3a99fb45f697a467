// Elementary functions, to nearest. A value with a known error bound decides nearly every result.

#include <cmath>

#include "number/elementary/binary64.hpp"
#include "tensor/lanes/estimates.hpp"
#include "tensor/lanes/kernels.hpp"
#include "tensor/lanes/rounder.hpp"
#include "tensor/lanes/values.hpp"

namespace ulpscope::lanes {
namespace {

using Doubles = Vector<double>;

/// Rounds estimates to a narrow format.
class EstimateRounder {
 public:
  EstimateRounder(const Rounder<double>& rounder, Flags raised)
      : rounder_{rounder},
        exactness_matters_below_{has(raised, Flags::inexact) ? 2 * rounder.smallest_normal()
                                                             : splat(infinity<double>)} {}

  /// An estimate decides a result if all that lies within its error bound rounds alike, and raises
  /// the same new flags.
  Doubles round(Doubles estimate) {
    const Doubles size = magnitude(estimate);
    const Doubles low = size * (1 - (2 * scalar::estimate_error));
    const Doubles high = size * (1 + (2 * scalar::estimate_error));
    const Doubles rounded = rounder_.nearest_size(low);
    Mask<double> decided =
        (rounded == rounder_.nearest_size(high)) & (rounded <= rounder_.largest());
    const Mask<double> touches_flags = low < exactness_matters_below_;
    if (any(touches_flags)) {
      decided &= ~touches_flags | is_inexact_throughout(low, high, rounded);
      const Mask<double> counted = decided & touches_flags;
      flags_ |= any(counted) ? Flags::inexact : Flags::none;
      flags_ |= any(counted & (high < rounder_.tiny_below())) ? Flags::underflow : Flags::none;
    }
    return undecided_unless(decided, with_sign_of(rounded, estimate));
  }

  [[nodiscard]] Flags flags() const { return flags_; }

 private:
  /// And on one side of the threshold of tininess.
  [[nodiscard]] Mask<double> is_inexact_throughout(Doubles low, Doubles high,
                                                   Doubles rounded) const {
    return (low > std::numeric_limits<double>::min()) & ((rounded < low) | (rounded > high)) &
           ((high < rounder_.tiny_below()) | (low > rounder_.tiny_below()));
  }

  Rounder<double> rounder_;
  Doubles exactness_matters_below_;
  Flags flags_ = Flags::none;
};

/// `estimate` takes a vector of each operand. Operands that are not finite stay undecided.
template <class... Operands, class Estimate>
BlockKernel narrow_kernel(const Format& format, Estimate estimate) {
  const auto begin = [rounder = Rounder<double>{format}](Flags raised, const Block&) {
    return EstimateRounder{rounder, raised};
  };
  return make_kernel<double>(
      format, format, begin, [estimate](EstimateRounder& rounder, Operands... x) {
        return rounder.round(undecided_unless((is_finite(x) & ...), estimate(x...)));
      });
}

/// `approximate` takes one number of each operand.
template <class... Operands, class Approximate>
BlockKernel binary64_kernel(Approximate approximate) {
  const auto begin = [](Flags raised, const Block&) { return elementary::Binary64Rounder{raised}; };
  return make_kernel<double>(formats::float64, formats::float64, begin,
                             [approximate](elementary::Binary64Rounder& rounder, Operands... x) {
                               return Doubles{approximate(rounder, x[0]...),
                                              approximate(rounder, x[1]...)};
                             });
}

/// Squares and cubes are nearly all the powers that models take.
Doubles estimate_power(Doubles base, Doubles exponent) {
  if (!any(exponent != 2)) {
    return base * base;
  }
  if (!any(exponent != 3)) {
    return base * base * base;
  }
  return Doubles{std::pow(base[0], exponent[0]), std::pow(base[1], exponent[1])};
}

}  // namespace

BlockKernel function_kernel(scalar::Function function, const Format& format) {
  if (format == formats::float64) {
    return binary64_kernel<Doubles>([function](elementary::Binary64Rounder& rounder, double x) {
      return rounder.evaluate(function, x);
    });
  }
  if (!is_narrow(format)) {
    return nullptr;
  }
  switch (function) {
    case scalar::Function::exp:
      return narrow_kernel<Doubles>(format, [](Doubles x) { return estimates::exp(x); });
    case scalar::Function::log:
      return narrow_kernel<Doubles>(format, [](Doubles x) { return estimates::log(x); });
    case scalar::Function::tanh:
      return narrow_kernel<Doubles>(format, [](Doubles x) { return estimates::tanh(x); });
    case scalar::Function::logistic:
      return narrow_kernel<Doubles>(format, [](Doubles x) { return estimates::logistic(x); });
    case scalar::Function::rsqrt:
      return narrow_kernel<Doubles>(format, [](Doubles x) { return estimates::rsqrt(x); });
    case scalar::Function::acos:
      // Zeros pad the last vector, and this alone is inexact at zero.
      return narrow_kernel<Doubles>(format, [function](Doubles x) {
        return undecided_unless(
            x != 0, Doubles{scalar::estimate(function, x[0]), scalar::estimate(function, x[1])});
      });
    default:
      return narrow_kernel<Doubles>(format, [function](Doubles x) {
        return Doubles{scalar::estimate(function, x[0]), scalar::estimate(function, x[1])};
      });
  }
}

BlockKernel power_kernel(const Format& format) {
  if (format == formats::float64) {
    return binary64_kernel<Doubles, Doubles>([](elementary::Binary64Rounder& rounder, double x,
                                                double y) { return rounder.power(x, y); });
  }
  return is_narrow(format) ? narrow_kernel<Doubles, Doubles>(
                                 format, [](Doubles x, Doubles y) { return estimate_power(x, y); })
                           : nullptr;
}

}  // namespace ulpscope::lanes
