#include "tensor/blocks.hpp"

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "support/host.hpp"
#include "tensor/shared_blocks.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Shape common_shape(std::span<const Tensor> operands) {
  Shape shape;
  for (const Tensor& operand : operands) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): shape rules have run.
    shape = broadcast_shapes(shape, operand.shape()).value();
  }
  return shape;
}

/// The operands have one shape. `start` is the place of their first element in the result.
void fill_blocks(std::span<const Tensor> operands, std::size_t start, std::byte* result,
                 std::size_t word_size, const BlockFiller& fill) {
  constexpr std::size_t elements_between_polls = 16 * Block::capacity;
  std::vector<ElementReader> readers(operands.begin(), operands.end());
  const auto size = static_cast<std::size_t>(operands[0].element_count());
  for (std::size_t done = 0; done < size; done += Block::capacity) {
    Block block{.result = result + ((start + done) * word_size),
                .count = std::min(Block::capacity, size - done),
                .start = start + done};
    for (std::size_t i = 0; i < readers.size(); ++i) {
      block.operands[i] = readers[i].next(block.count);
    }
    fill(block);
    if ((done + Block::capacity) % elements_between_polls == 0) {
      poll_host();
    }
  }
}

/// `fill` gets the operands without their repeats and in one shape, and the words of the result.
template <class Fill>
Tensor map_distinct(std::span<const Tensor> operands, const ElementType& result_type, Fill fill) {
  assert(!operands.empty() && operands.size() <= Block::max_operands);
  const Shape shape = common_shape(operands);
  if (shape.element_count() == 0) {
    return Tensor::splat(result_type, shape, Word{});
  }

  std::vector<Tensor> compact;
  compact.reserve(operands.size());
  for (const Tensor& operand : operands) {
    compact.push_back(without_repeats(operand));
  }
  const Shape computed = common_shape(compact);
  for (Tensor& operand : compact) {
    operand = broadcast(operand, computed);
    if (operand.is_deferred()) {
      operand = operand.loaded();
    }
  }
  TensorBuffer result{result_type, computed};
  fill(compact, result.data());
  return broadcast(std::move(result).finish(), shape);
}

}  // namespace

Tensor map_blocks(std::span<const Tensor> operands, const ElementType& result_type,
                  const std::function<void(const Block&)>& fill) {
  return map_distinct(operands, result_type, [&](std::span<const Tensor> all, std::byte* result) {
    fill_blocks(all, 0, result, result_type.word_size(), fill);
  });
}

Tensor map_blocks_in_parts(std::span<const Tensor> operands, const ElementType& result_type,
                           const std::function<BlockFiller()>& make_filler) {
  constexpr std::size_t least_elements = std::size_t{1} << 15;
  const std::size_t word_size = result_type.word_size();
  return map_distinct(operands, result_type, [&](std::span<const Tensor> all, std::byte* result) {
    const Shape& shape = all[0].shape();
    const auto wanted = static_cast<Index>(
        part_count(static_cast<std::size_t>(shape.element_count()), least_elements));
    if (wanted == 1) {
      fill_blocks(all, 0, result, word_size, make_filler());
      return;
    }
    // Cut along this axis, each part is one run of the result.
    const Index axis =
        std::ranges::find_if(shape, [](Index extent) { return extent > 1; }) - shape.begin();
    const Index length = (shape[axis] + wanted - 1) / wanted;
    std::vector<BlockFiller> fillers(static_cast<std::size_t>((shape[axis] + length - 1) / length));
    std::ranges::generate(fillers, make_filler);
    share_work(fillers.size(), [&](std::size_t place) {
      const Index first = static_cast<Index>(place) * length;
      std::vector<Tensor> part;
      for (const Tensor& operand : all) {
        part.push_back(slice(operand, axis, first, std::min(length, shape[axis] - first)));
      }
      const auto start = static_cast<std::size_t>(first * shape.from(axis + 1).element_count());
      fill_blocks(part, start, result, word_size, fillers[place]);
    });
  });
}

}  // namespace ulpscope
