#include "number/decimal.hpp"

#include <string>

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

Real read(const Format& format, const std::string& text) {
  return rounded_to_odd(format, [&](mpfr_ptr result, mpfr_rnd_t mode) {
    return mpfr_strtofr(result, text.c_str(), nullptr, 10, mode);
  });
}

/// Text that overflows and is clamped to the largest word does not count.
bool reads_back(const Format& format, const std::string& text, const Word& word) {
  const Rounded result = rounded(format, read(format, text), nearest);
  return result.word == word && !has(result.flags, Flags::overflow);
}

std::string with_digits(mpfr_srcptr value, std::size_t count, mpfr_rnd_t mode) {
  std::string digits(count + 8, '\0');
  mpfr_exp_t point = 0;
  mpfr_get_str(digits.data(), &point, 10, count, value, mode);
  digits.resize(digits.find('\0'));
  return digits + "e" + std::to_string(point - static_cast<long>(count));
}

std::string significant_digits(const std::string& text) {
  std::string digits = text.substr(0, text.find('e'));
  std::erase_if(digits, [](char character) { return character == '-' || character == '.'; });
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

void check_shortest(const Format& format, const Word& word, mpfr_srcptr value) {
  const std::string text = shortest_decimal(format, word);
  INFO(word, " in ", to_text(format), " is shown as ", text);
  REQUIRE(reads_back(format, text, word));

  // If any text of some length reads back, so does one of the two on either side of the value.
  const std::size_t count = significant_digits(text).size();
  if (count > 1) {
    REQUIRE_FALSE(reads_back(format, with_digits(value, count - 1, MPFR_RNDZ), word));
    REQUIRE_FALSE(reads_back(format, with_digits(value, count - 1, MPFR_RNDA), word));
  }
  for (const mpfr_rnd_t mode : {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDA}) {
    if (const std::string best = with_digits(value, count, mode); reads_back(format, best, word)) {
      REQUIRE(significant_digits(text) == significant_digits(best));
      return;
    }
  }
}

void check_exact(const Format& format, const Word& word) {
  const std::string text = exact_decimal(format, word);
  REQUIRE(rounded(format, read(format, text), nearest) == Rounded{word});
  REQUIRE(parse_decimal(format, text, nearest) == Rounded{word});
}

void check_printing(const Format& format, const Word& word) {
  if (const Real value = value_of(format, word); mpfr_regular_p(value)) {
    check_shortest(format, word, value);
    check_exact(format, word);
  }
}

void check_parsing(const Format& format, const std::string& text) {
  const Real value = read(format, text);
  for (const Rounding rounding : all_roundings) {
    require_same(text, format, {}, rounding, parse_decimal(format, text, rounding).value(),
                 rounded(format, value, rounding));
  }
}

/// Parses all the digits of a value, and then text a hair to each side of it.
void check_parsing_around(const Format& format, mpfr_srcptr value) {
  const auto count = static_cast<std::size_t>(std::abs(mpfr_get_exp(value)) + mpfr_get_prec(value));
  const std::string exact = with_digits(value, count + 30, MPFR_RNDN);
  const std::size_t end = exact.find('e');
  for (const int step : {-1, 0, 1}) {
    const mpz_class digits = mpz_class{exact.substr(0, end)} + step;
    check_parsing(format, digits.get_str() + exact.substr(end));
  }
}

/// The text of a word far from 1 has tens of thousands of digits, which is too slow to sample.
bool is_moderate(const Format& format, const Word& word) {
  return std::abs(format.exponent_field(word) - format.bias) < 1500;
}

std::string shortest_of(double value) {
  return shortest_decimal(formats::float64,
                          rounded(formats::float64, value_of(value), nearest).word);
}

TEST_CASE("every word of every format of up to 8 bits has the shortest and nearest text") {
  for (const Format& format : formats_up_to(8)) {
    for (const Word& word : all_words(format)) {
      check_printing(format, word);
    }
  }
}

TEST_CASE("sampled words of up to 512 bits have the shortest and nearest text") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(50))) {
    for (int i = 0; i < 150; ++i) {
      if (const Word word = sampler.word(format); is_moderate(format, word)) {
        check_printing(format, word);
      }
    }
  }
}

TEST_CASE("the ends of the widest ranges are printed and read back") {
  for (const Format& format : {formats::float128, named("float256")}) {
    check_printing(format, Word{1});
    check_printing(format, format.largest(true));
  }
}

TEST_CASE("text is laid out as JavaScript lays it out") {
  CHECK(shortest_of(0.1) == "0.1");
  CHECK(shortest_of(-256) == "-256");
  CHECK(shortest_of(123.456) == "123.456");
  CHECK(shortest_of(1e20) == "100000000000000000000");
  CHECK(shortest_of(1e21) == "1e+21");
  CHECK(shortest_of(1e23) == "1e+23");
  CHECK(shortest_of(1e-6) == "0.000001");
  CHECK(shortest_of(1.5e-7) == "1.5e-7");
  CHECK(shortest_of(0x1p-1074) == "5e-324");
  CHECK(shortest_of(-0.0) == "-0");
  CHECK(shortest_decimal(formats::float16, Word{0xfc00}) == "-Infinity");
  CHECK(shortest_decimal(named("float8_e4m3fnuz"), Word{0x80}) == "NaN");
  CHECK(exact_decimal(formats::float32, Word{0x3dcccccd}) == "0.100000001490116119384765625");
}

TEST_CASE("the last digit of a long text decides a tie") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(30))) {
    // With two more bits come the ties, and the threshold of tininess.
    Format finer = format;
    finer.fraction_bits = std::min(format.fraction_bits + 2, 511 - format.exponent_bits);
    for (int i = 0; i < 25; ++i) {
      const Word word = sampler.word(finer);
      const Real value = value_of(finer, word);
      if (mpfr_regular_p(value) && is_moderate(finer, word)) {
        check_parsing_around(format, value);
      }
    }
  }
}

TEST_CASE("sampled text is rounded once") {
  Sampler sampler;
  for (const Format& format : sampled_formats(sample_count(30))) {
    for (int i = 0; i < 50; ++i) {
      const int bits = sampler.pick({0, format.least_exponent(), format.max_exponent()});
      const int exponent = std::clamp(bits * 3 / 10, -400, 400) + sampler.between(-12, 4);
      const mpz_class whole = to_integer(sampler.uniform_bits(sampler.between(0, 20)));
      const mpz_class fraction = to_integer(sampler.uniform_bits(sampler.between(0, 200)));
      check_parsing(format, sampler.pick({"", "-", "+"}) + whole.get_str() + "." +
                                fraction.get_str() + "e" + std::to_string(exponent));
    }
  }
}

TEST_CASE("unusual spellings and absurd exponents are read") {
  for (const char* text : {"0", "-0", "-0.0e9", ".5", "5.", "007", "1E+2", "1e-999999999999",
                           "-1e999999999999", "0e999999999999999999999999"}) {
    check_parsing(formats::float16, text);
    check_parsing(named("float8_e4m3fnuz"), text);
  }
  check_parsing(formats::float32, "0." + std::string(5000, '0') + "1e5001");
  CHECK(parse_decimal(formats::float16, "1e99999999999999999999999", nearest) ==
        Rounded{Word{0x7c00}, Flags::overflow | Flags::inexact});
}

TEST_CASE("infinity and NaN are read as a cast would give them") {
  CHECK(parse_decimal(formats::float16, "-INF", nearest) == Rounded{Word{0xfc00}});
  CHECK(parse_decimal(formats::float16, "NaN", nearest) == Rounded{Word{0x7e00}});
  CHECK(parse_decimal(named("float4_e2m1fn"), "Infinity", nearest) ==
        Rounded{Word{0x7}, Flags::overflow | Flags::inexact});
  CHECK(parse_decimal(named("float4_e2m1fn"), "nan", nearest) == Rounded{Word{}, Flags::invalid});
}

TEST_CASE("other text is refused") {
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "1.2.3", " 1", "1 ", "0x10", "--1",
                           "1e1.5", "infinit", "nan(1)", "1,5"}) {
    CHECK_FALSE(parse_decimal(formats::float32, text, nearest).has_value());
  }
}

}  // namespace
}  // namespace ulpscope::testing
