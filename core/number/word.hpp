#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ulpscope {

/// The bits of one element of any type: an unsigned integer of up to 512 bits.
class Word {
 public:
  static constexpr int max_width = 512;
  static constexpr int limb_width = 64;
  using Limbs = std::array<std::uint64_t, max_width / limb_width>;

  constexpr Word() = default;
  constexpr explicit Word(std::uint64_t value) : limbs_{value} {}
  /// The least significant limb comes first.
  constexpr explicit Word(const Limbs& limbs) : limbs_{limbs} {}

  /// The word whose lowest `count` bits are set.
  static constexpr Word ones(int count) {
    Word word;
    for (std::size_t i = 0; count > 0; ++i, count -= limb_width) {
      word.limbs_[i] = count >= limb_width ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
    }
    return word;
  }

  /// Reads decimal digits, or hexadecimal ones after "0x". No result means that the text is
  /// neither, or that its value needs more than `max_width` bits.
  static std::optional<Word> parse(std::string_view text);

  [[nodiscard]] constexpr const Limbs& limbs() const { return limbs_; }
  [[nodiscard]] constexpr std::uint64_t low() const { return limbs_[0]; }
  [[nodiscard]] constexpr bool is_zero() const { return *this == Word{}; }

  [[nodiscard]] constexpr bool bit(int position) const {
    return ((limbs_[limb_of(position)] >> (position % limb_width)) & 1) != 0;
  }

  [[nodiscard]] constexpr Word with_bit(int position, bool value = true) const {
    Word word = *this;
    const std::uint64_t mask = std::uint64_t{1} << (position % limb_width);
    std::uint64_t& limb = word.limbs_[limb_of(position)];
    limb = value ? limb | mask : limb & ~mask;
    return word;
  }

  /// The number of bits up to and including the highest one that is set.
  [[nodiscard]] int bit_width() const;

  /// "0x" and as many digits as a word of `width` bits can need.
  [[nodiscard]] std::string hexadecimal(int width) const;
  [[nodiscard]] std::string decimal() const;

  friend Word operator<<(const Word& word, int count);
  friend Word operator>>(const Word& word, int count);
  friend Word operator&(const Word& lhs, const Word& rhs);
  friend Word operator|(const Word& lhs, const Word& rhs);
  friend Word operator^(const Word& lhs, const Word& rhs);
  friend constexpr bool operator==(const Word& lhs, const Word& rhs) = default;
  friend std::strong_ordering operator<=>(const Word& lhs, const Word& rhs);

 private:
  static constexpr std::size_t limb_of(int position) {
    return static_cast<std::size_t>(position / limb_width);
  }

  Limbs limbs_{};
};

}  // namespace ulpscope
