#include "number/elementary/constants.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "number/elementary/series.hpp"

namespace ulpscope::elementary {
namespace {

/// Some consecutive terms of a series, summed exactly.
struct Terms {
  /// The product of the ratios between neighbouring terms is numerator / denominator.
  BigInteger numerator;
  BigInteger denominator;
  /// The sum, times `denominator`.
  BigInteger sum;
};

/// Terms [begin, end) of the Chudnovskys' series for 426880 sqrt(10005) / π. Splitting the range in
/// halves keeps the factors of each product equally long, which is where multiplication is fastest.
Terms chudnovsky_terms(std::int64_t begin, std::int64_t end) {
  if (end - begin > 1) {
    const std::int64_t middle = (begin + end) / 2;
    const Terms left = chudnovsky_terms(begin, middle);
    const Terms right = chudnovsky_terms(middle, end);
    return {left.numerator * right.numerator, left.denominator * right.denominator,
            (left.sum * right.denominator) + (left.numerator * right.sum)};
  }
  const std::int64_t k = begin;
  const std::int64_t weight = 13'591'409 + (545'140'134 * k);
  if (k == 0) {
    return {1, 1, weight};
  }
  const BigInteger numerator = BigInteger{5 - (6 * k)} * ((2 * k) - 1) * ((6 * k) - 1);
  return {numerator, integer_power(BigInteger{640'320 * k}, 3) / 24, numerator * weight};
}

Ball compute_two_over_pi(int precision) {
  // The terms alternate, and term n is below (1 + 41 n) × 2^(-47 n) of the first. So two spare
  // terms put what is left out below the last place.
  constexpr int bits_per_term = 47;
  const Terms terms = chudnovsky_terms(0, (precision / bits_per_term) + 2);
  const Ball sum{terms.sum, precision};
  const Ball divisor = Ball{terms.denominator, precision} * 213'440;
  return sum.widened(sum.magnitude() - precision) / (divisor * sqrt(Ball{10'005, precision}));
}

Ball compute_log_of_two(int precision) {
  const Ball third = Ball{1, precision} / 3;
  return 2 * sum_odd_reciprocals(third, third * third);
}

Ball remembered(std::optional<Ball>& memo, int precision, Ball (*compute)(int)) {
  // The errors of computing a constant stay within these bits, which callers never see.
  constexpr int guard_bits = 32;
  if (!memo || memo->precision() < precision + guard_bits) {
    // With some to spare, so that ever larger arguments do not each start afresh.
    memo = compute(precision + guard_bits + std::max(precision / 4, Word::max_width));
  }
  return memo->with_precision(precision);
}

}  // namespace

Ball log_of_two(int precision) {
  thread_local std::optional<Ball> memo;
  return remembered(memo, precision, compute_log_of_two);
}

Ball two_over_pi(int precision) {
  thread_local std::optional<Ball> memo;
  return remembered(memo, precision, compute_two_over_pi);
}

}  // namespace ulpscope::elementary
