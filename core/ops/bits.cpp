#include "ops/bits.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "tensor/blocks.hpp"

namespace ulpscope::ops {
namespace {

/// No bit depends on another, so the width of a word does not matter.
template <class Logic>
Tensor on_bytes(const Tensor& x, const Tensor& y, Logic logic) {
  const std::size_t size = x.element_type().word_size();
  return map_blocks(std::array{x, y}, x.element_type(), [&](const Block& block) {
    std::transform(block.operands[0], block.operands[0] + (block.count * size), block.operands[1],
                   block.result, logic);
  });
}

}  // namespace

Tensor bits_and(const Tensor& x, const Tensor& y) { return on_bytes(x, y, std::bit_and{}); }
Tensor bits_or(const Tensor& x, const Tensor& y) { return on_bytes(x, y, std::bit_or{}); }
Tensor bits_xor(const Tensor& x, const Tensor& y) { return on_bytes(x, y, std::bit_xor{}); }

Tensor bits_not(const Tensor& x) {
  return bits_xor(x, Tensor::scalar(x.element_type(), Word::ones(x.element_type().width())));
}

Index index_value(const ElementType& type, const Word& word) {
  const IntegerFormat format = type.integer_format();
  const Word magnitude = std::min(integer::absolute(format, word), Word{saturated_index});
  const auto value = static_cast<Index>(magnitude.low());
  return format.is_negative(word) ? -value : value;
}

}  // namespace ulpscope::ops
