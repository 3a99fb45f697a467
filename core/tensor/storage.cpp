#include "tensor/storage.hpp"

#include <array>

namespace ulpscope {

Word load_word(const std::byte* words, std::size_t size, std::size_t index) {
  Word::Limbs limbs{};
  with_word_size(
      size, [&]<std::size_t Size> { std::memcpy(limbs.data(), words + (index * Size), Size); });
  return Word{limbs};
}

void store_word(std::byte* words, std::size_t size, std::size_t index, const Word& word) {
  with_word_size(size, [&]<std::size_t Size> {
    std::memcpy(words + (index * Size), word.limbs().data(), Size);
  });
}

void copy_words(std::size_t size, std::size_t count, const std::byte* source,
                std::ptrdiff_t source_stride, std::byte* target, std::ptrdiff_t target_stride) {
  if (source_stride == 1 && target_stride == 1) {
    std::memcpy(target, source, count * size);
    return;
  }
  with_word_size(size, [=]<std::ptrdiff_t Size> {
    const auto end = static_cast<std::ptrdiff_t>(count);
    if (source_stride == 0 && target_stride == 1) {
      // Apart from the general case, this compiles to stores of whole vectors.
      std::conditional_t<(Size <= 8), UnsignedWord<Size>, std::array<std::byte, Size>> word;
      std::memcpy(&word, source, Size);
      for (std::ptrdiff_t i = 0; i < end; ++i) {
        std::memcpy(target + (i * Size), &word, Size);
      }
      return;
    }
#pragma unroll 4
    for (std::ptrdiff_t i = 0; i < end; ++i) {
      std::memcpy(target + (i * target_stride * Size), source + (i * source_stride * Size), Size);
    }
  });
}

}  // namespace ulpscope
