// Correct rounding rests on these bounds. One that was a little too tight would give a wrong word
// too seldom for samples to find, so each is measured directly.

#include <bit>
#include <cmath>

#include "number/elementary/enclosure.hpp"
#include "number/elementary/fast.hpp"
#include "number/elementary/limits.hpp"
#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/references.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

using elementary::Approximation;
using scalar::Function;

constexpr int true_precision = 160;
constexpr Format float64 = formats::float64;

double draw_operand(Sampler& sampler) {
  const int exponent = sampler.pick({sampler.between(-8, 3), sampler.between(-1, 9),
                                     sampler.between(-60, 30), sampler.between(-1074, 1023)});
  return std::bit_cast<double>(sampler.word_near(float64, exponent).low());
}

double relative_error(const Approximation& approximation, mpfr_srcptr truth) {
  Real error{true_precision};
  mpfr_set_d(error, approximation.value.high, MPFR_RNDN);
  mpfr_add_d(error, error, approximation.value.low, MPFR_RNDN);
  mpfr_mul_2si(error, error, approximation.exponent, MPFR_RNDN);
  mpfr_div(error, error, truth, MPFR_RNDN);
  mpfr_sub_ui(error, error, 1, MPFR_RNDN);
  return std::abs(mpfr_get_d(error, MPFR_RNDN));
}

Real true_value(const ReferenceFunction& reference, double x, int precision = true_precision) {
  Real truth{precision};
  reference.compute(truth, value_of(x), MPFR_RNDZ);
  return truth;
}

/// Whether a float64 operand gets as far as being approximated.
bool needs_evaluation(Function function, double x) {
  const Word word{std::bit_cast<std::uint64_t>(x)};
  return !elementary::round_special(function, float64, word, Rounding::nearest_even) &&
         !elementary::round_near_limit(function, float64, word, x, Rounding::nearest_even);
}

bool encloses(const elementary::Ball& ball, mpfr_srcptr truth) {
  const Dyadic<BigInteger> midpoint = ball.midpoint();
  const mpz_class centre{(midpoint.negative ? "-" : "") + midpoint.significand.str()};
  const mpz_class radius{ball.radius().str()};
  Real distance{static_cast<int>(mpfr_get_prec(truth))};
  mpfr_div_2si(distance, truth, midpoint.exponent, MPFR_RNDN);
  mpfr_sub_z(distance, distance, centre.get_mpz_t(), MPFR_RNDN);
  mpfr_abs(distance, distance, MPFR_RNDN);
  return mpfr_cmp_z(distance, radius.get_mpz_t()) <= 0;
}

TEST_CASE("a normal estimate is within its bound") {
  Sampler sampler;
  for (const ReferenceFunction& reference : reference_functions()) {
    for (int i = 0; i < sample_count(2000); ++i) {
      const double x = draw_operand(sampler);
      if (const double estimate = scalar::estimate(reference.function, x);
          std::isnormal(estimate)) {
        INFO(std::string{reference.name}, " of ", Word{std::bit_cast<std::uint64_t>(x)});
        REQUIRE(relative_error({estimate}, true_value(reference, x)) < scalar::estimate_error);
      }
    }
  }
}

TEST_CASE("a double-double value is within a quarter of its bound") {
  Sampler sampler;
  for (const ReferenceFunction& reference : reference_functions()) {
    for (int i = 0; i < sample_count(3000); ++i) {
      const double x = draw_operand(sampler);
      if (!needs_evaluation(reference.function, x) || !elementary::is_fast_operand(float64, x)) {
        continue;
      }
      INFO(std::string{reference.name}, " of ", Word{std::bit_cast<std::uint64_t>(x)});
      if (const auto value = elementary::approximate(reference.function, x)) {
        REQUIRE(relative_error(*value, true_value(reference, x)) < Approximation::error / 4);
      }
      if (const auto value = elementary::approximate_quickly(reference.function, x)) {
        REQUIRE(relative_error(*value, true_value(reference, x)) < Approximation::quick_error / 4);
      }
    }
  }
}

TEST_CASE("a double-double power or angle is within a quarter of its bound") {
  Sampler sampler;
  Real truth{true_precision};
  for (int i = 0; i < sample_count(5000); ++i) {
    const double x = draw_operand(sampler);
    const double y = draw_operand(sampler);
    if (!elementary::is_fast_operand(float64, x) || !elementary::is_fast_operand(float64, y)) {
      continue;
    }
    INFO(Word{std::bit_cast<std::uint64_t>(x)}, " and ", Word{std::bit_cast<std::uint64_t>(y)});
    if (const auto power = elementary::approximate_power(std::abs(x), y)) {
      mpfr_pow(truth, value_of(std::abs(x)), value_of(y), MPFR_RNDN);
      REQUIRE(relative_error(*power, truth) < Approximation::error / 4);
    }
    if (const auto angle = elementary::approximate_atan2(y, x)) {
      mpfr_atan2(truth, value_of(y), value_of(x), MPFR_RNDN);
      REQUIRE(relative_error(*angle, truth) < Approximation::error / 4);
    }
  }
}

TEST_CASE("a ball contains the true value") {
  Sampler sampler;
  for (const ReferenceFunction& reference : reference_functions()) {
    if (reference.function == Function::cbrt || reference.function == Function::rsqrt) {
      continue;
    }
    for (int i = 0; i < sample_count(400); ++i) {
      const double x = draw_operand(sampler);
      if (!needs_evaluation(reference.function, x)) {
        continue;
      }
      const Word word{std::bit_cast<std::uint64_t>(x)};
      const int precision = sampler.between(53, 200);
      const elementary::Ball ball =
          elementary::enclose(reference.function, {decode<BigInteger>(float64, word), precision});
      INFO(std::string{reference.name}, " of ", word, " to ", precision, " bits");
      REQUIRE(encloses(ball, true_value(reference, x, ball.precision() + 64)));
    }
  }
}

}  // namespace
}  // namespace ulpscope::testing
