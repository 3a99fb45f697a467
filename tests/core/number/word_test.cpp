#include "number/word.hpp"

#include <doctest/doctest.h>

namespace ulpscope {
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

}  // namespace
}  // namespace ulpscope
