#pragma once

// Rounding a number that is known only approximately.
//
// A *breakpoint* is a number with at most one bit more than the format's precision. Every word and
// every tie is one, and so is each threshold of overflow and of tininess. All the numbers between
// two neighbouring breakpoints therefore give one word and one set of flags, in every direction.
// A result is settled once it is known to lie in such a gap.

#include <cstdint>
#include <optional>

#include "number/elementary.hpp"
#include "number/elementary/fast.hpp"

namespace ulpscope::elementary {

enum class Side : std::uint8_t { toward_zero, away_from_zero };

/// Rounds a number that lies to one side of a nonzero word, by less than 2^-(precision + 1) of it.
Rounded round_beside(const Format& format, const Word& word, Side side, Rounding rounding);

/// The same beside ±2^exponent, which need not be in the format's range.
Rounded round_beside_power(const Format& format, bool negative, int exponent, Side side,
                           Rounding rounding);

/// Rounds a number of size 2^(max_exponent + 1) or more.
inline Rounded round_huge(const Format& format, bool negative, Rounding rounding) {
  return round_beside_power(format, negative, format.max_exponent() + 1, Side::away_from_zero,
                            rounding);
}

/// Rounds a nonzero number of size below half the least subnormal.
inline Rounded round_vanishing(const Format& format, bool negative, Rounding rounding) {
  return round_beside_power(format, negative, format.least_exponent() - 1, Side::toward_zero,
                            rounding);
}

/// No result means that a breakpoint lies within `estimate_error`, or that the estimate is not a
/// normal number and so has no bound.
std::optional<Rounded> settle(const Format& format, double estimate, Rounding rounding);

/// No result means that a breakpoint lies within `Approximation::error`.
std::optional<Rounded> settle(const Format& format, const Approximation& value, Rounding rounding);

/// Tries the host's maths library, where the format is narrow enough for that to settle nearly all
/// results, and then double-double arithmetic.
template <class Estimate, class Approximate>
std::optional<Rounded> settle_quickly(const Format& format, Rounding rounding, Estimate estimate,
                                      Approximate approximate) {
  constexpr int estimated_precision = 40;
  if (format.precision() <= estimated_precision) {
    if (const auto result = settle(format, estimate(), rounding)) {
      return result;
    }
  }
  const std::optional<Approximation> approximation = approximate();
  return approximation ? settle(format, *approximation, rounding) : std::nullopt;
}

// The rest enclose the true value ever more tightly until it is settled. They would never end on a
// breakpoint, so exact results and ties must be found beforehand.

Rounded refine(scalar::Function function, const Format& format, const Word& operand,
               Rounding rounding);

/// ±|base|^exponent, for |exponent × log |base|| < 2^30.
Rounded refine_power(const Format& format, bool negative, const Word& base, const Word& exponent,
                     Rounding rounding);

/// Both coordinates are finite and not zero.
Rounded refine_atan2(const Format& format, const Word& y, const Word& x, Rounding rounding);

/// eighths × π/4
Rounded refine_eighths_of_turn(const Format& format, int eighths, Rounding rounding);

}  // namespace ulpscope::elementary
