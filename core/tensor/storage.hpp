#pragma once

// Words as they lie in memory: little-endian, each in a power of two of bytes.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "number/word.hpp"

namespace ulpscope {

static_assert(std::endian::native == std::endian::little);

/// Calls `function.operator()<size>()`, so that copies of a word compile to plain moves.
template <class Function>
void with_word_size(std::size_t size, Function function) {
  switch (size) {
    case 1:
      return function.template operator()<1>();
    case 2:
      return function.template operator()<2>();
    case 4:
      return function.template operator()<4>();
    case 8:
      return function.template operator()<8>();
    case 16:
      return function.template operator()<16>();
    case 32:
      return function.template operator()<32>();
    case 64:
      return function.template operator()<64>();
    default:
      std::unreachable();
  }
}

/// The least unsigned type of `Size` bytes or more, and at most of 8.
template <std::size_t Size>
using UnsignedWord =
    std::conditional_t<Size <= 2, std::conditional_t<Size == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>;

template <std::size_t Size>
  requires(Size <= 8)
UnsignedWord<Size> load_small_word(const std::byte* words, std::size_t index) {
  UnsignedWord<Size> word = 0;
  std::memcpy(&word, words + (index * Size), Size);
  return word;
}

/// `with_word_size` for words that are known to have at most 8 bytes.
template <class Function>
void with_small_word_size(std::size_t size, Function function) {
  with_word_size(size, [&]<std::size_t Size> {
    if constexpr (Size <= 8) {
      function.template operator()<Size>();
    }
  });
}

Word load_word(const std::byte* words, std::size_t size, std::size_t index);
void store_word(std::byte* words, std::size_t size, std::size_t index, const Word& word);

/// Copies `count` words. The strides count words.
void copy_words(std::size_t size, std::size_t count, const std::byte* source,
                std::ptrdiff_t source_stride, std::byte* target, std::ptrdiff_t target_stride);

}  // namespace ulpscope
