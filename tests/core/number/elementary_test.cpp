#include "number/elementary.hpp"

#include <cmath>
#include <numbers>

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/references.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

using scalar::Function;

void check_function(const ReferenceFunction& reference, const Format& format, const Word& x) {
  require_correct(reference.name, format, {x}, unary(reference.compute), [&](Rounding rounding) {
    return scalar::evaluate(reference.function, format, x, rounding);
  });
}

void check_functions(std::initializer_list<Function> functions, const Format& format,
                     mpfr_srcptr x) {
  for (const ReferenceFunction& reference : reference_functions()) {
    if (std::ranges::contains(functions, reference.function)) {
      check_function(reference, format, rounded(format, x, Rounding::toward_zero).word);
      check_function(reference, format, rounded(format, x, Rounding::away_from_zero).word);
    }
  }
}

/// Most operands are where a function changes its method or nears a limit.
Word draw_operand(Sampler& sampler, const Format& format) {
  const int precision = format.precision();
  const int exponent =
      sampler.pick({sampler.between(-8, 4), sampler.between(-2, 11), sampler.between(0, 30),
                    sampler.between(-precision - 4, 0), sampler.between(-4, 0) - precision,
                    sampler.between(-3, 0) - (precision / 2)});
  return sampler.one_in(4) ? sampler.word(format) : sampler.word_near(format, exponent);
}

bool is_circular(Function function) {
  return function == Function::sin || function == Function::cos || function == Function::tan;
}

TEST_CASE("functions are correctly rounded on every word of the small formats") {
  for (const Format& format : small_formats()) {
    for (const ReferenceFunction& reference : reference_functions()) {
      for (const Word& x : all_words(format)) {
        check_function(reference, format, x);
      }
    }
  }
}

TEST_CASE("functions are correctly rounded on every float16 and bfloat16" *
          doctest::skip(!is_thorough())) {
  for (const Format& format : {formats::float16, formats::bfloat16}) {
    for (const Word& x : all_words(format)) {
      for (const ReferenceFunction& reference : reference_functions()) {
        check_function(reference, format, x);
      }
    }
  }
}

TEST_CASE("functions are correctly rounded on samples of formats of up to 512 bits") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(20))) {
    for (int i = 0; i < (format.precision() <= 53 ? 120 : 25); ++i) {
      const Word x = draw_operand(sampler, format);
      // The largest angles are slow on both sides, and have a test of their own.
      const bool is_huge = format.exponent_field(x) - format.bias > 20'000;
      for (const ReferenceFunction& reference : reference_functions()) {
        if (!is_huge || !is_circular(reference.function)) {
          check_function(reference, format, x);
        }
      }
    }
  }
}

TEST_CASE("the largest angles are reduced exactly") {
  for (const Format& format : {formats::float128, named("float256"), Format{19, 10, 1}}) {
    check_functions({Function::sin, Function::tan}, format, value_of(format, format.largest()));
  }
}

TEST_CASE("angles next to a multiple of a quarter turn keep all their bits") {
  const auto circular = {Function::sin, Function::cos, Function::tan};
  for (const Format& format : {formats::float32, formats::float64, formats::float128}) {
    for (const unsigned long quarters : {1UL, 2UL, 3UL, 29UL, 1000UL, 9'206'271UL, 1UL << 40}) {
      Real angle{2 * format.precision()};
      mpfr_const_pi(angle, MPFR_RNDN);
      mpfr_mul_d(angle, angle, static_cast<double>(quarters) / 2, MPFR_RNDN);
      check_functions(circular, format, angle);
    }
  }
  // A binary64 within 2^-60 of such a multiple.
  check_functions(circular, formats::float64, value_of(std::ldexp(6381956970095103.0, 797)));
}

TEST_CASE("results cross the thresholds of overflow, underflow and saturation at the right word") {
  for (const Format& format : sampled_formats(sample_count(5))) {
    const int precision = format.precision();
    for (const int bits :
         {format.max_exponent() + 1, format.min_exponent(), format.least_exponent(),
          format.least_exponent() - 1, precision, precision + 1, -precision - 1}) {
      Real x{2 * precision};
      mpfr_const_log2(x, MPFR_RNDN);
      mpfr_mul_si(x, x, bits, MPFR_RNDN);
      check_functions({Function::exp, Function::expm1, Function::logistic}, format, x);
      check_functions({Function::sinh, Function::cosh}, format,
                      value_of((bits + 1) * std::numbers::ln2));

      const double rate = std::abs(bits) * std::numbers::ln2;
      check_functions({Function::tanh}, format, value_of(rate / 2));
      check_functions({Function::erf, Function::erfc}, format, value_of(std::sqrt(rate) - 0.01));
    }
  }
}

TEST_CASE("inverse functions keep all their bits next to the ends of their domains") {
  for (const Format& format : sampled_formats(sample_count(5))) {
    for (const int bits : {format.precision() / 2, format.precision() + 1}) {
      for (const int side : {-1, 1}) {
        Real x{2 * format.precision()};
        mpfr_set_si_2exp(x, side, -bits, MPFR_RNDN);
        mpfr_add_ui(x, x, 1, MPFR_RNDN);
        const auto inverses = {Function::asin, Function::acos, Function::acosh, Function::atanh};
        check_functions(inverses, format, x);
        mpfr_neg(x, x, MPFR_RNDN);
        check_functions(inverses, format, x);
      }
    }
  }
}

TEST_CASE("roots of exact cubes and of powers of four raise no flag") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(10))) {
    for (int i = 0; i < 10; ++i) {
      const mpz_class root = to_integer(sampler.uniform_bits(1 + (format.fraction_bits / 3)));
      const mpz_class cube = root * root * root;
      const long scale = sampler.between(format.least_exponent(), format.max_exponent()) / 6;
      Real x{Word::max_width};
      mpfr_set_z_2exp(x, cube.get_mpz_t(), 3 * scale, MPFR_RNDN);
      check_functions({Function::cbrt}, format, x);
      mpfr_set_ui_2exp(x, 1, 6 * scale, MPFR_RNDN);
      check_functions({Function::cbrt, Function::rsqrt}, format, x);
    }
  }
}

TEST_CASE("float32 is right where rounding a correct binary64 result again is wrong") {
  for (const std::uint64_t word : {0x41178febU, 0x46199998U, 0x5f18b878U}) {
    check_functions({Function::log, Function::sin, Function::cos}, formats::float32,
                    value_of(formats::float32, Word{word}));
  }
}

TEST_CASE("the logarithm of zero raises divideByZero alone, whatever stands for infinity") {
  const auto log_of_zero = [](std::string_view name) {
    return scalar::evaluate(Function::log, named(name), Word{}, nearest);
  };
  CHECK(log_of_zero("float16") == Rounded{Word{0xfc00}, Flags::divide_by_zero});
  CHECK(log_of_zero("float8_e4m3fn") == Rounded{Word{0xff}, Flags::divide_by_zero});
  CHECK(log_of_zero("float4_e2m1fn") == Rounded{Word{0xf}, Flags::divide_by_zero});
}

}  // namespace
}  // namespace ulpscope::testing
