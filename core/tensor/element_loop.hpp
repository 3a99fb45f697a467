#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tensor/blocks.hpp"
#include "tensor/scalar_operation.hpp"

namespace ulpscope {

/// Fills the blocks of one operation: by its kernel in lanes if it has one, and by the exact
/// arithmetic wherever that has not decided.
class ElementLoop {
 public:
  ElementLoop(std::span<const Tensor> operands, const ScalarOperation& operation,
              const RoundingRule& rule, std::uint64_t key, BlockKernel kernel);

  void fill(const Block& block, Flags& flags);

 private:
  /// Kernels take and give words of at most 64 bits.
  using SmallWords = std::array<std::uint64_t, Block::max_operands>;

  struct Precedent {
    SmallWords operands{};
    std::uint64_t result = 0;
    bool is_set = false;
  };

  Rounded compute(const Block& block, std::size_t element);
  void settle_undecided(const Block& block, Flags& flags);
  void leave_subnormals_undecided(const Block& block);

  const ScalarOperation& operation_;
  RoundingRule rule_;
  std::uint64_t key_;
  BlockKernel kernel_;
  std::size_t count_;
  std::size_t result_size_;
  std::array<std::size_t, Block::max_operands> sizes_{};
  std::array<Word, Block::max_operands> words_;
  Undecided undecided_;
  /// After an overflow whole tensors are undecided, but in only a few ways.
  std::vector<Precedent> precedents_;
};

}  // namespace ulpscope
