#include "tensor/element_loop.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "tensor/lanes/codec.hpp"
#include "tensor/storage.hpp"

namespace ulpscope {
namespace {

constexpr int precedent_bits = 6;

template <std::size_t Count>
std::size_t slot_of(const std::array<std::uint64_t, Count>& words) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const std::uint64_t word : words) {
    hash = (hash + word) * golden_ratio;
  }
  return static_cast<std::size_t>(hash >> (64 - precedent_bits));
}

/// The arrays' own comparison calls `memcmp`, which costs more than all the rest of a lookup.
template <std::size_t Count>
bool are_equal(const std::array<std::uint64_t, Count>& lhs,
               const std::array<std::uint64_t, Count>& rhs) {
  std::uint64_t differences = 0;
  for (std::size_t i = 0; i < Count; ++i) {
    differences |= lhs[i] ^ rhs[i];
  }
  return differences == 0;
}

/// Whether each operand has one word throughout, as when a NaN has spread over a whole tensor.
bool is_uniform(const Block& block, std::size_t operand_count, std::size_t word_size) {
  bool differs = false;
  with_small_word_size(word_size, [&]<std::size_t Size> {
    UnsignedWord<Size> differences = 0;
    for (const std::byte* const words : std::span{block.operands}.first(operand_count)) {
      const auto first = load_small_word<Size>(words, 0);
      for (std::size_t i = 0; i < block.count; ++i) {
        differences |= load_small_word<Size>(words, i) ^ first;
      }
    }
    differs = differences != 0;
  });
  return !differs;
}

/// Takes from operands what makes no difference to an operation that heeds only signs.
void keep_only_signs(const lanes::SmallFormat& format, std::span<std::uint64_t> words) {
  const auto is_finite = [&](std::uint64_t word) {
    return (word & ~format.sign_bit) <= format.largest;
  };
  if (std::ranges::all_of(words, is_finite)) {
    return;
  }
  for (std::uint64_t& word : words) {
    const bool is_ordinary = (word & ~format.sign_bit) != 0 && is_finite(word);
    word = is_ordinary ? (word & format.sign_bit) | 1 : word;
  }
}

}  // namespace

ElementLoop::ElementLoop(std::span<const Tensor> operands, const ScalarOperation& operation,
                         const RoundingRule& rule, std::uint64_t key, BlockKernel kernel)
    : operation_{operation},
      rule_{rule},
      key_{key},
      kernel_{std::move(kernel)},
      count_{operands.size()},
      result_size_{operation.result_type.word_size()} {
  for (std::size_t i = 0; i < count_; ++i) {
    sizes_[i] = operands[i].element_type().word_size();
  }
}

void ElementLoop::fill(const Block& block, Flags& flags) {
  undecided_.clear();
  if (kernel_) {
    kernel_(block, flags, undecided_);
    if (rule_.flushes) {
      leave_subnormals_undecided(block);
    }
  } else {
    undecided_.resize(block.count);
    std::iota(undecided_.begin(), undecided_.end(), 0);
  }
  if (undecided_.empty()) {
    return;
  }
  if (kernel_ && rule_.choice != RoundingRule::Choice::stochastic) {
    const bool repeats = undecided_.size() == block.count && is_uniform(block, count_, sizes_[0]);
    if (repeats) {
      undecided_.assign(1, 0);
    }
    settle_undecided(block, flags);
    if (repeats) {
      copy_words(result_size_, block.count - 1, block.result, 0, block.result + result_size_, 1);
    }
    return;
  }
  for (const std::size_t element : undecided_) {
    const Rounded result = compute(block, element);
    store_word(block.result, result_size_, element, result.word);
    flags |= result.flags;
  }
}

Rounded ElementLoop::compute(const Block& block, std::size_t element) {
  for (std::size_t i = 0; i < count_; ++i) {
    words_[i] = load_word(block.operands[i], sizes_[i], element);
  }
  const bool draws = rule_.choice == RoundingRule::Choice::stochastic;
  return operation_.apply(std::span{words_}.first(count_), rule_,
                          draws ? stochastic_draw(key_, block.start + element) : 0);
}

/// A precedent's flags were raised when it was set.
void ElementLoop::settle_undecided(const Block& block, Flags& flags) {
  precedents_.resize(std::size_t{1} << precedent_bits);
  std::optional<lanes::SmallFormat> format;
  if (operation_.heeds_only_signs) {
    format.emplace(operation_.operand_type.format());
  }
  for (const std::size_t element : undecided_) {
    SmallWords operands{};
    with_small_word_size(sizes_[0], [&]<std::size_t Size> {
      for (std::size_t i = 0; i < count_; ++i) {
        operands[i] = load_small_word<Size>(block.operands[i], element);
      }
    });
    if (format) {
      keep_only_signs(*format, operands);
    }
    Precedent& precedent = precedents_[slot_of(operands)];
    if (!precedent.is_set || !are_equal(precedent.operands, operands)) {
      const Rounded result = compute(block, element);
      precedent = {operands, result.word.low(), true};
      flags |= result.flags;
    }
    with_small_word_size(result_size_, [&]<std::size_t Size> {
      std::memcpy(block.result + (element * Size), &precedent.result, Size);
    });
  }
}

void ElementLoop::leave_subnormals_undecided(const Block& block) {
  const Format& format = operation_.result_type.format();
  const std::uint64_t size_bits = Word::ones(format.width() - 1).low();
  const std::uint64_t smallest_normal = std::uint64_t{1} << format.fraction_bits;
  with_small_word_size(result_size_, [&]<std::size_t Size> {
    for (std::size_t element = 0; element < block.count; ++element) {
      const std::uint64_t size = load_small_word<Size>(block.result, element) & size_bits;
      if (size != 0 && size < smallest_normal) {
        undecided_.push_back(element);
      }
    }
  });
}

}  // namespace ulpscope
