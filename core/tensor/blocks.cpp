#include "tensor/blocks.hpp"

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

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

}  // namespace

Tensor map_blocks(std::span<const Tensor> operands, const ElementType& result_type,
                  const std::function<void(const Block&)>& fill) {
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
  std::vector<ElementReader> readers;
  readers.reserve(operands.size());
  for (Tensor& operand : compact) {
    operand = broadcast(operand, computed);
    readers.emplace_back(operand);
  }

  TensorBuffer result{result_type, computed};
  const std::size_t word_size = result_type.word_size();
  for (std::size_t done = 0; done < result.size(); done += Block::capacity) {
    Block block{.result = result.data() + (done * word_size),
                .count = std::min(Block::capacity, result.size() - done),
                .start = done};
    for (std::size_t i = 0; i < readers.size(); ++i) {
      block.operands[i] = readers[i].next(block.count);
    }
    fill(block);
  }
  return broadcast(std::move(result).finish(), shape);
}

}  // namespace ulpscope
