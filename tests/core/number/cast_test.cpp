#include "number/cast.hpp"

#include <bit>

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

Rounded cast_of_nan(const Format& from, const Format& to, const Word& nan) {
  if (to.encoding == Encoding::finite) {
    return {Word{}, Flags::invalid};
  }
  const Flags flags = nan_result(from, {&nan, 1}).flags;
  const Word word = infinite_result(to, nan.bit(from.width() - 1));
  if (to.encoding != Encoding::ieee) {
    return {word, flags};
  }
  const mpz_class quiet_bit = mpz_class{1} << (to.fraction_bits - 1);
  mpz_class payload = to_integer(nan) % (mpz_class{1} << (from.fraction_bits - 1));
  if (from.encoding != Encoding::ieee || payload >= quiet_bit) {
    payload = 0;
  }
  return {to_word(to_integer(word) + quiet_bit + payload), flags};
}

Rounded expected_cast(const Format& from, const Format& to, const Word& word, mpfr_srcptr value,
                      Rounding rounding) {
  if (mpfr_nan_p(value)) {
    return cast_of_nan(from, to, word);
  }
  Rounded result = rounded(to, value, rounding);
  if (mpfr_inf_p(value) && to.encoding != Encoding::ieee) {
    result.flags = Flags::overflow | Flags::inexact;
  }
  return result;
}

void check_casts(const Format& from, const Format& to, std::span<const Word> words) {
  const std::string name = "cast from " + to_text(from);
  for (const Word& word : words) {
    const Real value = value_of(from, word);
    for (const Rounding rounding : all_roundings) {
      require_same(name, to, {&word, 1}, rounding, scalar::cast(from, to, word, rounding),
                   expected_cast(from, to, word, value, rounding));
    }
  }
}

Rounded expected_integer(const IntegerFormat& to, mpfr_srcptr value) {
  if (mpfr_nan_p(value)) {
    return {Word{}, Flags::invalid};
  }
  const mpz_class past_end = mpz_class{1} << (to.is_signed ? to.width - 1 : to.width);
  const mpz_class before_start = (to.is_signed ? mpz_class{-past_end} : mpz_class{0}) - 1;
  if (mpfr_cmp_z(value, past_end.get_mpz_t()) >= 0) {
    return {to_word(past_end - 1, to.width), Flags::invalid};
  }
  if (mpfr_cmp_z(value, before_start.get_mpz_t()) <= 0) {
    return {to_word(before_start + 1, to.width), Flags::invalid};
  }
  mpz_class whole;
  const bool inexact = mpfr_get_z(whole.get_mpz_t(), value, MPFR_RNDZ) != 0;
  return {to_word(whole, to.width), inexact ? Flags::inexact : Flags::none};
}

IntegerFormat draw_integer_format(Sampler& sampler) {
  return {sampler.one_in(2), sampler.pick({1, 8, 32, 64, 65, 128, 512, sampler.between(1, 512)})};
}

TEST_CASE(
    "casts agree with MPFR on every word, from the small formats to the named ones and back") {
  for (const Format& small : small_formats()) {
    for (const auto& [name, other] : named_formats()) {
      check_casts(small, other, all_words(small));
      if (other.width() <= 8) {
        check_casts(other, small, all_words(other));
      }
    }
  }
}

TEST_CASE("casts between sampled formats agree with MPFR at the ends of both ranges") {
  Sampler sampler;
  const std::vector<Format> formats = sampled_formats(is_thorough() ? 200 : 20);
  for (const Format& from : formats) {
    for (const Format& to : formats) {
      std::vector<Word> words;
      for (int i = 0; i < 20; ++i) {
        const int exponent =
            sampler.pick({to.least_exponent(), to.min_exponent(), 0, to.max_exponent() + 1});
        words.push_back(sampler.word_near(from, exponent + sampler.between(-2, 0)));
        words.push_back(sampler.word(from));
      }
      check_casts(from, to, words);
    }
  }
}

TEST_CASE("an integer is rounded once") {
  Sampler sampler;
  for (const Format& to : sampled_formats(sample_count(30))) {
    for (int i = 0; i < 200; ++i) {
      const IntegerFormat from = draw_integer_format(sampler);
      const Word word = sampler.patterned_bits(sampler.pick({from.width, 1 + (i % from.width)}));
      mpz_class whole = to_integer(word);
      if (from.is_signed && word.bit(from.width - 1)) {
        whole -= mpz_class{1} << from.width;
      }
      Real value{Word::max_width};
      mpfr_set_z(value, whole.get_mpz_t(), MPFR_RNDN);
      for (const Rounding rounding : all_roundings) {
        require_same("cast from an integer", to, {&word, 1}, rounding,
                     scalar::cast(from, to, word, rounding), rounded(to, value, rounding));
      }
    }
  }
}

TEST_CASE("a cast to an integer truncates, and stops at the ends of the range") {
  Sampler sampler;
  for (const Format& from : sampled_formats(sample_count(30))) {
    for (int i = 0; i < 400; ++i) {
      const IntegerFormat to = draw_integer_format(sampler);
      const Word near_end = sampler.word_near(from, to.width + sampler.between(-2, 0));
      const Word word = sampler.pick({near_end, sampler.word(from)});
      require_same("cast to an integer", from, {&word, 1}, Rounding::toward_zero,
                   scalar::cast(from, to, word), expected_integer(to, value_of(from, word)));
    }
  }
}

TEST_CASE("a ratio is rounded once, from its exact value") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(30))) {
    for (int i = 0; i < 100; ++i) {
      const std::uint64_t numerator = sampler.patterned_bits(sampler.between(1, 64)).low();
      const std::uint64_t denominator =
          std::max<std::uint64_t>(sampler.patterned_bits(sampler.between(1, 64)).low(), 1);
      Real dividend{64};
      mpfr_set_ui(dividend, numerator, MPFR_RNDN);
      const Real ratio = rounded_to_odd(format, [&](mpfr_ptr result, mpfr_rnd_t mode) {
        return mpfr_div_ui(result, dividend, denominator, mode);
      });
      REQUIRE(scalar::from_ratio(format, numerator, denominator) ==
              rounded(format, ratio, nearest).word);
    }
  }
}

TEST_CASE("a host double converts both ways as float64 does") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(30))) {
    for (int i = 0; i < 200; ++i) {
      const Word word = sampler.word(format);
      const Real value = value_of(format, word);
      if (mpfr_nan_p(value)) {
        continue;
      }
      const double expected = mpfr_get_d(value, MPFR_RNDN);
      REQUIRE(std::bit_cast<std::uint64_t>(scalar::to_double(format, word)) ==
              std::bit_cast<std::uint64_t>(expected));
      REQUIRE(scalar::from_double(format, expected) ==
              rounded(format, value_of(expected), nearest).word);
    }
  }
}

TEST_CASE("NaN payloads line up at the right") {
  using namespace formats;
  CHECK(scalar::cast(float32, float64, Word{0x7fc12345}, nearest) ==
        Rounded{Word{0x7ff8000000012345}});
  CHECK(scalar::cast(float32, bfloat16, Word{0x7fc12345}, nearest) == Rounded{Word{0x7fc0}});
  CHECK(scalar::cast(float32, float16, Word{0x7f800001}, nearest) ==
        Rounded{Word{0x7e01}, Flags::invalid});
  CHECK(scalar::cast(named("float8_e4m3fnuz"), float32, Word{0x80}, nearest) ==
        Rounded{Word{0xffc00000}});
}

TEST_CASE("float64 does not narrow by way of float32") {
  CHECK(scalar::from_double(formats::bfloat16, 1 + 0x1p-8 + 0x1p-40) == Word{0x3f81});
}

TEST_CASE("in float8_e4m3fn 464 gives 448, and anything larger gives NaN") {
  CHECK(scalar::from_double(named("float8_e4m3fn"), 464) == Word{0x7e});
  CHECK(scalar::from_double(named("float8_e4m3fn"), -464.001) == Word{0xff});
}

TEST_CASE("tininess is judged after rounding, and not by the word delivered") {
  const auto to_float16 = [](double value) {
    const Word word{std::bit_cast<std::uint64_t>(value)};
    return scalar::cast(formats::float64, formats::float16, word, nearest);
  };
  CHECK(to_float16(0x1p-14 - 0x3p-27) == Rounded{Word{0x400}, Flags::inexact | Flags::underflow});
  CHECK(to_float16(0x1p-14 - 0x2p-27) == Rounded{Word{0x400}, Flags::inexact});
}

}  // namespace
}  // namespace ulpscope::testing
