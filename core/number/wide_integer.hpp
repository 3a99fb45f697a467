#pragma once

// Boost is slow to compile, so only source files in number/ include this header.

#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "number/word.hpp"

namespace ulpscope {

/// Holds the product of two significands for formats up to binary64 and a little beyond.
using SmallInteger = unsigned __int128;

/// A signed integer of any size. Up to 512 bits it does not allocate.
using BigInteger = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>,
                                                 boost::multiprecision::et_off>;

inline int bit_width(SmallInteger value) {
  const auto high = static_cast<std::uint64_t>(value >> Word::limb_width);
  return high != 0 ? Word::limb_width + std::bit_width(high)
                   : std::bit_width(static_cast<std::uint64_t>(value));
}

/// The width of the magnitude.
inline int bit_width(const BigInteger& value) {
  constexpr int limb_width = std::numeric_limits<boost::multiprecision::limb_type>::digits;
  const std::size_t top = value.backend().size() - 1;
  return (static_cast<int>(top) * limb_width) + std::bit_width(value.backend().limbs()[top]);
}

/// The value must be positive.
inline int trailing_zeros(SmallInteger value) {
  const auto low = static_cast<std::uint64_t>(value);
  return low != 0 ? std::countr_zero(low)
                  : Word::limb_width +
                        std::countr_zero(static_cast<std::uint64_t>(value >> Word::limb_width));
}

inline int trailing_zeros(const BigInteger& value) { return static_cast<int>(lsb(value)); }

inline bool test_bit(SmallInteger value, int position) { return ((value >> position) & 1) != 0; }

inline bool test_bit(const BigInteger& value, int position) {
  return bit_test(value, static_cast<unsigned>(position));
}

/// The exponent must not be negative, and the result must fit.
template <class Integer>
Integer integer_power(const Integer& base, int exponent) {
  if (exponent <= 1) {
    return exponent == 0 ? Integer{1} : base;
  }
  const Integer half = integer_power(base, exponent / 2);
  return exponent % 2 == 0 ? half * half : half * half * base;
}

/// The root of a positive value, rounded down. Newton's method falls to it from any start above.
template <class Integer>
Integer integer_root(const Integer& value, int degree) {
  Integer root = Integer{1} << ((bit_width(value) + degree - 1) / degree);
  while (true) {
    Integer next = ((root * (degree - 1)) + (value / integer_power(root, degree - 1))) / degree;
    if (next >= root) {
      return root;
    }
    root = std::move(next);
  }
}

inline Word to_word(SmallInteger value) {
  return Word{Word::Limbs{static_cast<std::uint64_t>(value),
                          static_cast<std::uint64_t>(value >> Word::limb_width)}};
}

/// The value must be at least 0 and below 2^512.
inline Word to_word(const BigInteger& value) {
  Word::Limbs limbs{};
  export_bits(value, limbs.begin(), Word::limb_width, /*msv_first=*/false);
  return Word{limbs};
}

template <class Integer>
Integer from_word(const Word& word) {
  const Word::Limbs& limbs = word.limbs();
  if constexpr (std::same_as<Integer, SmallInteger>) {
    return (SmallInteger{limbs[1]} << Word::limb_width) | limbs[0];
  } else {
    Integer value;
    import_bits(value, limbs.data(), limbs.data() + limbs.size(), Word::limb_width,
                /*msv_first=*/false);
    return value;
  }
}

}  // namespace ulpscope
