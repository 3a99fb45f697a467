#pragma once

// The one loop that sums every power series.

#include "number/elementary/ball.hpp"

namespace ulpscope::elementary {

struct Ratio {
  int numerator;
  int denominator;
};

/// Encloses t(0) + t(1) + ..., where t(0) = `first` and t(n) = t(n - 1) × `factor` × `ratio(n)`.
///
/// It stops at the first term too small to matter, and allows twice that term for all it leaves
/// out. The caller must know this to be enough, as it is when each term is at most half the last.
template <class RatioOfTerms>
Ball sum_series(const Ball& first, const Ball& factor, RatioOfTerms ratio) {
  const int negligible = first.magnitude() - factor.precision();
  Ball sum = first;
  Ball term = first;
  for (int n = 1;; ++n) {
    const auto [numerator, denominator] = ratio(n);
    term = (term * factor).times(numerator, denominator);
    if (term.magnitude() <= negligible) {
      return sum.widened(negligible + 1);
    }
    sum = sum + term;
  }
}

/// x + x × factor / 3 + x × factor² / 5 + ..., for |factor| <= 1/2. With factor = x² this is
/// artanh x, and with factor = -x² it is arctan x.
inline Ball sum_odd_reciprocals(const Ball& x, const Ball& factor) {
  return sum_series(x, factor, [](int n) { return Ratio{(2 * n) - 1, (2 * n) + 1}; });
}

}  // namespace ulpscope::elementary
