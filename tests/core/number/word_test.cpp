#include "number/word.hpp"

#include "number/judge.hpp"
#include "number/printing.hpp"
#include "number/samples.hpp"

namespace ulpscope::testing {
namespace {

TEST_CASE("a word above 2^64 keeps every digit") {
  const Word word = Word{1}.with_bit(100);
  CHECK(Word::parse("1267650600228229401496703205377") == word);
  CHECK(Word::parse("0x10000000000000000000000001") == word);
  CHECK(word.decimal() == "1267650600228229401496703205377");
  CHECK(word.hexadecimal(104) == "0x10000000000000000000000001");
}

TEST_CASE("text that is not a natural below 2^512 is no word") {
  for (const char* text : {"", "0x", "-1", "1.5", "12a", "0xg", " 1"}) {
    CHECK_FALSE(Word::parse(text).has_value());
  }
  CHECK(Word::parse("0x" + std::string(128, 'f')) == Word::ones(512));
  CHECK_FALSE(Word::parse("0x1" + std::string(128, '0')).has_value());
}

TEST_CASE("shifts carry bits across limbs") {
  CHECK((Word{0xff} << 60) == Word{Word::Limbs{0xf000000000000000, 0xf}});
  CHECK(((Word{0xff} << 444) >> 444) == Word{0xff});
  CHECK((Word{0xff} << 508).bit_width() == 512);
}

TEST_CASE("shifts, order and text agree with GMP") {
  Sampler sampler;
  for (int i = 0; i < sample_count(2000); ++i) {
    const Word word = sampler.patterned_bits(sampler.between(1, Word::max_width));
    const Word other = sampler.patterned_bits(sampler.between(1, Word::max_width));
    const mpz_class value = to_integer(word);
    const int count = sampler.between(0, Word::max_width);
    REQUIRE((word << count) == to_word(value << count));
    REQUIRE((word >> count) == to_word(value >> count));
    REQUIRE((word < other) == (value < to_integer(other)));
    REQUIRE(word.decimal() == value.get_str());
    REQUIRE(Word::parse(value.get_str()) == word);
    REQUIRE(Word::parse("0x" + value.get_str(16)) == word);
  }
}

}  // namespace
}  // namespace ulpscope::testing
