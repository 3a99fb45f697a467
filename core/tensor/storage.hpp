#pragma once

// Words as they lie in memory: little-endian, each in a power of two of bytes.

#include <bit>
#include <cstddef>
#include <cstring>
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

Word load_word(const std::byte* words, std::size_t size, std::size_t index);
void store_word(std::byte* words, std::size_t size, std::size_t index, const Word& word);

/// Copies `count` words. The strides count words.
void copy_words(std::size_t size, std::size_t count, const std::byte* source,
                std::ptrdiff_t source_stride, std::byte* target, std::ptrdiff_t target_stride);

}  // namespace ulpscope
