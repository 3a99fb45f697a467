#pragma once

// The commonest functions in lanes, within `scalar::estimate_error` wherever the result is a
// normal number. Each takes numbers of a narrow format, and may give a NaN for no estimate.

#include <array>
#include <numbers>

#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes::estimates {

using V = Vector<double>;

/// Horner's rule in x², on the even and the odd terms side by side, which halves the wait.
template <std::size_t Count>
  requires(Count % 2 == 0)
V polynomial(const std::array<double, Count>& coefficients, V x) {
  const V square = x * x;
  V even = splat(coefficients[Count - 2]);
  V odd = splat(coefficients[Count - 1]);
#pragma unroll
  for (std::size_t n = Count - 2; n > 0; n -= 2) {
    even = (even * square) + coefficients[n - 2];
    odd = (odd * square) + coefficients[n - 1];
  }
  return even + (odd * x);
}

/// In a sum of this size the last place is 1, so its low bits hold a whole number.
inline constexpr double shifter = 0x1.8p52;
inline constexpr int fraction_bits = formats::float64.fraction_bits;

/// e^x = scale × (1 + growth)
struct Exponential {
  V scale;
  V growth;
};

/// For |x| <= 700. The reduced argument is at most (log 2) / 2, so the series leaves out 2^-50.
inline Exponential exponential(V x) {
  // The first part has 32 bits, so its multiples are exact.
  constexpr double log_of_two_high = 0x1.62e42feep-1;
  constexpr double log_of_two_low = 0x1.a39ef35793c76p-33;
  static constexpr auto inverse_factorials = [] {
    std::array<double, 12> values{};
    double factorial = 1;
    for (std::size_t n = 0; n < values.size(); ++n) {
      factorial *= static_cast<double>(n + 1);
      values[n] = 1 / factorial;
    }
    return values;
  }();
  const V shifted = (x * std::numbers::log2e) + (shifter + formats::float64.bias);
  const V doublings = shifted - (shifter + formats::float64.bias);
  const V reduced = (x - (doublings * log_of_two_high)) - (doublings * log_of_two_low);
  constexpr std::int64_t field_mask = (1 << formats::float64.exponent_bits) - 1;
  return {from_bits<double>((bits_of(shifted) & field_mask) << fraction_bits),
          reduced * polynomial(inverse_factorials, reduced)};
}

/// Past the limit the true value and the estimate are both far outside every narrow format.
inline V exp(V x) {
  constexpr double limit = 700;
  const auto [scale, growth] = exponential(at_most(at_least(x, splat(-limit)), splat(limit)));
  return scale + (scale * growth);
}

inline V logistic(V x) { return 1 / (1 + exp(-x)); }

inline V tanh(V x) {
  // From here on it is 1 to more digits than a binary64 has.
  constexpr double limit = 20;
  const auto [scale, growth] = exponential(2 * at_most(magnitude(x), splat(limit)));
  const V excess = (scale - 1) + (scale * growth);
  return with_sign_of(excess / (excess + 2), x);
}

/// As k log 2 + 2 artanh(r), where x = 2^k m, m lies from 1/√2 to √2, and r = (m - 1) / (m + 1).
inline V log(V x) {
  // 2 artanh(r) = r (2 + r² P(r²)). These interpolate P at the Chebyshev nodes of [0, 0.1716²],
  // which leaves out 2^-50 with two terms fewer than its series.
  static constexpr std::array coefficients{0.6666666666666208,  0.40000000011206566,
                                           0.28571424138306084, 0.2222286228207592,
                                           0.18140193716866942, 0.1662181845222571};
  const V scale = binade(x * std::numbers::sqrt2);
  const V doublings =
      from_bits<double>((bits_of(scale) >> fraction_bits) | bits_of(splat(shifter))) -
      (shifter + formats::float64.bias);
  const V ratio = (x - scale) / (x + scale);
  const V square = ratio * ratio;
  const V value =
      (doublings * std::numbers::ln2) + (ratio * (2 + (square * polynomial(coefficients, square))));
  return x > 0 ? value : splat(not_a_number<double>);
}

inline V rsqrt(V x) { return 1 / __builtin_elementwise_sqrt(x); }

}  // namespace ulpscope::lanes::estimates
