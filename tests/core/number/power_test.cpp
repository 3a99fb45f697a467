// The two elementary functions of two operands.

#include "number/elementary.hpp"
#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

void check_power(const Format& format, const Word& base, const Word& exponent) {
  require_correct("power", format, {base, exponent}, binary(mpfr_pow), [&](Rounding rounding) {
    return scalar::power(format, base, exponent, rounding);
  });
}

void check_atan2(const Format& format, const Word& y, const Word& x) {
  require_correct("atan2", format, {y, x}, binary(mpfr_atan2),
                  [&](Rounding rounding) { return scalar::atan2(format, y, x, rounding); });
}

Word nearest_word(const Format& format, double value) {
  return rounded(format, value_of(value), nearest).word;
}

/// An exponent that takes a positive base to about 2^target.
Word exponent_toward(const Format& format, const Word& base, double target) {
  Real exponent{format.precision()};
  mpfr_log2(exponent, value_of(format, base), MPFR_RNDN);
  mpfr_d_div(exponent, target, exponent, MPFR_RNDN);
  return mpfr_nan_p(exponent) ? base : rounded(format, exponent, nearest).word;
}

TEST_CASE("power and atan2 are correctly rounded on every pair of words of some small formats") {
  std::vector<Format> formats = formats_up_to(is_thorough() ? 6 : 4);
  for (const auto& [name, format] : named_formats()) {
    if (format.width() <= (is_thorough() ? 8 : 6) || name == "float8_e4m3fn") {
      formats.push_back(format);
    }
  }
  formats.push_back(Format::standard(3, 2));
  for (const Format& format : formats) {
    const std::vector<Word> words = all_words(format);
    for (const Word& first : words) {
      for (const Word& second : words) {
        check_power(format, first, second);
        check_atan2(format, first, second);
      }
    }
  }
}

TEST_CASE("power is correctly rounded on samples of formats of up to 512 bits") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(20))) {
    for (int i = 0; i < (format.precision() <= 53 ? 100 : 20); ++i) {
      const Word base = sampler.pick({sampler.word(format), sampler.word_near(format, -(i % 2))});
      check_power(format, base, sampler.word(format));
      check_power(format, base, nearest_word(format, sampler.between(-40, 40) / 4.0));

      const Word positive = base.with_bit(format.width() - 1, false);
      const int target = sampler.pick({format.max_exponent() + 1, format.min_exponent(),
                                       format.least_exponent() - 1, sampler.between(-9, 9)});
      check_power(format, positive, exponent_toward(format, positive, target));
    }
  }
}

TEST_CASE("powers that are exact or exact ties are found, where refinement would never end") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(20))) {
    for (int i = 0; i < 40; ++i) {
      // (m^degree)^(count / degree) is m^count, which has about one bit more than the format.
      const int degree = sampler.pick({1, 2, 4, 8});
      const int count = sampler.between(1, 9);
      const int width = std::max((format.precision() + 1) / std::max(count, degree), 1);
      const mpz_class root = to_integer(sampler.patterned_bits(width)) | 1;
      Real base{Word::max_width};
      mpfr_set_z_2exp(base, root.get_mpz_t(), sampler.between(-2, 2) - width, MPFR_RNDN);
      mpfr_pow_ui(base, base, degree, MPFR_RNDN);
      check_power(format, rounded(format, base, nearest).word,
                  nearest_word(format, static_cast<double>(count) / degree));
    }
    // Half the least subnormal is a tie with zero.
    check_power(format, nearest_word(format, 0.5),
                nearest_word(format, 1 - format.least_exponent()));
  }
}

TEST_CASE("in float32 2.25^1.5 is exact, and 66049^1.5 is a tie that goes to even") {
  constexpr Format format = formats::float32;
  const Word exponent = nearest_word(format, 1.5);
  CHECK(scalar::power(format, nearest_word(format, 2.25), exponent, nearest) ==
        Rounded{nearest_word(format, 3.375)});
  CHECK(scalar::power(format, nearest_word(format, 66049), exponent, nearest) ==
        Rounded{nearest_word(format, 16'974'592), Flags::inexact});
}

TEST_CASE("atan2 is correctly rounded on samples of formats of up to 512 bits") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(20))) {
    for (int i = 0; i < (format.precision() <= 53 ? 200 : 40); ++i) {
      const Word y = sampler.word(format);
      check_atan2(format, y, sampler.partner(format, y));
    }
  }
}

}  // namespace
}  // namespace ulpscope::testing
