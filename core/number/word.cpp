#include "number/word.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>

#include "number/wide_integer.hpp"

namespace ulpscope {
namespace {

constexpr std::size_t limb_count = Word::Limbs{}.size();

template <class Operation>
Word combine(const Word& lhs, const Word& rhs, Operation operation) {
  Word::Limbs limbs{};
  std::ranges::transform(lhs.limbs(), rhs.limbs(), limbs.begin(), operation);
  return Word{limbs};
}

std::optional<Word> parse_digits(std::string_view digits, int base) {
  if (digits.empty()) {
    return std::nullopt;
  }
  // Nearly every word fits one limb, and a model holds millions of them.
  std::uint64_t small = 0;
  const char* const begin = digits.data();
  const char* const end = begin + digits.size();
  const auto [stop, error] = std::from_chars(begin, end, small, base);
  if (stop != end) {
    return std::nullopt;
  }
  if (error == std::errc{}) {
    return Word{small};
  }

  BigInteger value = 0;
  for (const char& character : digits) {
    unsigned digit = 0;
    std::from_chars(&character, &character + 1, digit, base);
    value = value * base + digit;
    if (bit_width(value) > Word::max_width) {
      return std::nullopt;
    }
  }
  return to_word(value);
}

}  // namespace

std::optional<Word> Word::parse(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return parse_digits(text.substr(2), 16);
  }
  return parse_digits(text, 10);
}

int Word::bit_width() const {
  for (std::size_t i = limb_count; i-- > 0;) {
    if (limbs_[i] != 0) {
      return (static_cast<int>(i) * limb_width) + std::bit_width(limbs_[i]);
    }
  }
  return 0;
}

std::string Word::hexadecimal(int width) const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "0x";
  for (int position = (width - 1) / 4 * 4; position >= 0; position -= 4) {
    text += digits[(limbs_[limb_of(position)] >> (position % limb_width)) & 0xf];
  }
  return text;
}

std::string Word::decimal() const {
  return bit_width() <= limb_width ? std::to_string(low()) : from_word<BigInteger>(*this).str();
}

Word operator<<(const Word& word, int count) {
  const std::size_t whole = Word::limb_of(count);
  const int part = count % Word::limb_width;
  Word result;
  for (std::size_t i = whole; i < limb_count; ++i) {
    result.limbs_[i] = word.limbs_[i - whole] << part;
    if (part != 0 && i > whole) {
      result.limbs_[i] |= word.limbs_[i - whole - 1] >> (Word::limb_width - part);
    }
  }
  return result;
}

Word operator>>(const Word& word, int count) {
  const std::size_t whole = Word::limb_of(count);
  const int part = count % Word::limb_width;
  Word result;
  for (std::size_t i = 0; i + whole < limb_count; ++i) {
    result.limbs_[i] = word.limbs_[i + whole] >> part;
    if (part != 0 && i + whole + 1 < limb_count) {
      result.limbs_[i] |= word.limbs_[i + whole + 1] << (Word::limb_width - part);
    }
  }
  return result;
}

Word operator&(const Word& lhs, const Word& rhs) { return combine(lhs, rhs, std::bit_and{}); }
Word operator|(const Word& lhs, const Word& rhs) { return combine(lhs, rhs, std::bit_or{}); }
Word operator^(const Word& lhs, const Word& rhs) { return combine(lhs, rhs, std::bit_xor{}); }

std::strong_ordering operator<=>(const Word& lhs, const Word& rhs) {
  return std::lexicographical_compare_three_way(lhs.limbs_.rbegin(), lhs.limbs_.rend(),
                                                rhs.limbs_.rbegin(), rhs.limbs_.rend());
}

}  // namespace ulpscope
