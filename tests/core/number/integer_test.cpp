#include "number/integer.hpp"

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

mpz_class signed_value(const IntegerFormat& format, const Word& word) {
  const bool negative = format.is_signed && word.bit(format.width - 1);
  return to_integer(word) - (mpz_class{negative ? 1 : 0} << format.width);
}

mpz_class expected_power(const mpz_class& base, const mpz_class& exponent, int width) {
  if (exponent < 0 && abs(base) != 1) {
    return 0;
  }
  const mpz_class modulus = mpz_class{1} << width;
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

void check_pair(const IntegerFormat& format, const Word& lhs, const Word& rhs) {
  INFO(std::string{format.is_signed ? "int" : "uint"}, format.width, " ", lhs, " ", rhs);
  const mpz_class x = signed_value(format, lhs);
  const mpz_class y = signed_value(format, rhs);
  const auto wrapped = [&](const mpz_class& value) { return to_word(value, format.width); };
  REQUIRE(integer::add(format, lhs, rhs) == wrapped(x + y));
  REQUIRE(integer::subtract(format, lhs, rhs) == wrapped(x - y));
  REQUIRE(integer::multiply(format, lhs, rhs) == wrapped(x * y));
  REQUIRE(integer::negate(format, lhs) == wrapped(-x));
  REQUIRE(integer::absolute(format, lhs) == wrapped(abs(x)));
  REQUIRE(integer::divide(format, lhs, rhs) == (y == 0 ? wrapped(-1) : wrapped(x / y)));
  REQUIRE(integer::remainder(format, lhs, rhs) == (y == 0 ? lhs : wrapped(x % y)));
  REQUIRE(integer::power(format, lhs, rhs) == wrapped(expected_power(x, y, format.width)));
  REQUIRE((integer::compare(format, lhs, rhs) == (cmp(x, y) <=> 0)));
}

TEST_CASE("integer arithmetic agrees with GMP on every pair of up to 8 bits") {
  for (int width = 1; width <= 8; ++width) {
    for (std::uint64_t pair = 0; pair >> (2 * width) == 0; ++pair) {
      for (const bool is_signed : {false, true}) {
        check_pair({is_signed, width}, Word{pair >> width}, Word{pair % (1U << width)});
      }
    }
  }
}

TEST_CASE("integer arithmetic agrees with GMP on samples of up to 512 bits") {
  Sampler sampler;
  for (const int width : {16, 31, 32, 63, 64, 65, 127, 128, 129, 300, 511, 512}) {
    for (int i = 0; i < sample_count(200); ++i) {
      const Word lhs = sampler.patterned_bits(width);
      const Word rhs = sampler.patterned_bits(sampler.pick({width, sampler.between(1, width)}));
      check_pair({i % 2 == 0, width}, lhs, rhs);
    }
  }
}

TEST_CASE("a conversion keeps the value modulo the new range") {
  Sampler sampler;
  for (int i = 0; i < sample_count(2000); ++i) {
    const IntegerFormat from{sampler.one_in(2),
                             sampler.pick({1, 64, 512, sampler.between(1, 512)})};
    const IntegerFormat to{sampler.one_in(2), sampler.pick({1, 64, 512, sampler.between(1, 512)})};
    const Word word = sampler.patterned_bits(from.width);
    REQUIRE(integer::convert(from, to, word) == to_word(signed_value(from, word), to.width));
  }
}

}  // namespace
}  // namespace ulpscope::testing
