// Integers and bools of up to 64 bits. These are plain loops, which the compiler vectorises.

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "tensor/lanes/kernels.hpp"
#include "tensor/lanes/vector.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {
namespace {

using Integers = std::array<std::int64_t, Block::capacity>;

/// An unsigned word of 64 bits would read as negative.
bool fits(const IntegerFormat& format) { return format.width <= (format.is_signed ? 64 : 63); }

void decode(const IntegerFormat& format, const std::byte* words, std::size_t count,
            Integers& values) {
  const std::uint64_t sign_bit = format.is_signed ? std::uint64_t{1} << (format.width - 1) : 0;
  with_small_word_size(ElementType{format}.word_size(), [&]<std::size_t Size> {
    for (std::size_t i = 0; i < count; ++i) {
      values[i] =
          static_cast<std::int64_t>((load_small_word<Size>(words, i) ^ sign_bit) - sign_bit);
    }
  });
}

/// Each value wraps to the type's width.
void encode(const ElementType& type, const Integers& values, std::size_t count, std::byte* words) {
  const std::uint64_t mask = Word::ones(type.width()).low();
  with_small_word_size(type.word_size(), [&]<std::size_t Size> {
    for (std::size_t i = 0; i < count; ++i) {
      const auto word = static_cast<UnsignedWord<Size>>(values[i] & mask);
      std::memcpy(words + (i * Size), &word, Size);
    }
  });
}

/// `function` takes two integers. With one operand, both are that.
template <class Function>
BlockKernel make_integer_kernel(const IntegerFormat& from, const ElementType& to,
                                Function function) {
  if (!fits(from) || to.width() > 64) {
    return nullptr;
  }
  return [from, to, function](const Block& block, Flags&, Undecided&) {
    Integers x;
    Integers y;
    decode(from, block.operands[0], block.count, x);
    const bool is_binary = block.operands[1] != nullptr;
    if (is_binary) {
      decode(from, block.operands[1], block.count, y);
    }
    const Integers& second = is_binary ? y : x;
    for (std::size_t i = 0; i < block.count; ++i) {
      x[i] = static_cast<std::int64_t>(function(x[i], second[i]));
    }
    encode(to, x, block.count, block.result);
  };
}

}  // namespace

BlockKernel integer_kernel(Operation operation, const ElementType& type) {
  const auto kernel = [&](auto function) {
    return make_integer_kernel(type.integer_format(), type, function);
  };
  // Unsigned arithmetic wraps, as the result must.
  using Wrapping = std::uint64_t;
  switch (operation) {
    case Operation::add:
      return type.is_bool() ? nullptr : kernel(std::plus<Wrapping>{});
    case Operation::subtract:
      return kernel(std::minus<Wrapping>{});
    case Operation::multiply:
      return kernel(std::multiplies<Wrapping>{});
    case Operation::maximum:
      return kernel([](std::int64_t x, std::int64_t y) { return std::max(x, y); });
    case Operation::minimum:
      return kernel([](std::int64_t x, std::int64_t y) { return std::min(x, y); });
    default:
      return nullptr;
  }
}

BlockKernel integer_kernel(Comparison comparison, const IntegerFormat& format) {
  const bool less = ulpscope::holds(comparison, std::partial_ordering::less);
  const bool equal = ulpscope::holds(comparison, std::partial_ordering::equivalent);
  const bool greater = ulpscope::holds(comparison, std::partial_ordering::greater);
  return make_integer_kernel(format, ElementType::boolean(), [=](std::int64_t x, std::int64_t y) {
    return x == y ? equal : (x < y ? less : greater);
  });
}

BlockKernel integer_cast_kernel(const IntegerFormat& from, const ElementType& to) {
  if (to.is_bool()) {
    return make_integer_kernel(from, to, [](std::int64_t x, std::int64_t) { return x != 0; });
  }
  if (to.is_integer()) {
    return make_integer_kernel(from, to, [](std::int64_t x, std::int64_t) { return x; });
  }
  return make_integer_kernel(from, to, [](std::int64_t x, std::int64_t) {
    constexpr std::int64_t exact = std::int64_t{1} << formats::float64.precision();
    const bool is_exact = x >= -exact && x <= exact;
    return std::bit_cast<std::int64_t>(is_exact ? static_cast<double>(x) : not_a_number<double>);
  });
}

}  // namespace ulpscope::lanes
