#include "tensor/movement.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "tensor/blocks.hpp"
#include "tensor/storage.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

constexpr std::byte bool_byte(bool value) { return static_cast<std::byte>(value); }

/// Edges and gaps of any size can cancel and leave a small extent, so their sums must be exact.
using WideIndex = __int128;

/// How many of `count` elements, `step` apart, a negative edge removes.
Index removed_by(WideIndex edge, WideIndex step, Index count) {
  return edge >= 0 ? 0 : static_cast<Index>(std::min<WideIndex>(((-edge - 1) / step) + 1, count));
}

/// Where a source has tags, `move_tags` puts them where their words went.
template <class MoveTags>
Tensor carrying_tags(Tensor result, std::span<const Tensor> sources, MoveTags move_tags) {
  if (std::ranges::none_of(sources, &Tensor::has_tags)) {
    return result;
  }
  return result.with_tags(move_tags());
}

}  // namespace

Tensor concatenate(std::span<const Tensor> pieces, Index axis) {
  Index extent = 0;
  for (const Tensor& piece : pieces) {
    extent += piece.shape()[axis];
  }
  TensorBuffer result{pieces[0].element_type(), pieces[0].shape().with(axis, extent)};
  Layout target = result.layout();
  for (const Tensor& piece : pieces) {
    target.shape = piece.shape();
    result.place(piece, target);
    target.offset += piece.shape()[axis] * target.strides[axis];
  }
  return carrying_tags(std::move(result).finish(), pieces, [&] {
    std::vector<Tensor> tags;
    std::ranges::transform(pieces, std::back_inserter(tags), &Tensor::tags);
    return concatenate(tags, axis);
  });
}

Index Padding::padded(Index extent) const {
  const WideIndex gaps = WideIndex{std::max<Index>(extent - 1, 0)} * interior;
  const WideIndex cells = gaps + extent + low + high;
  return static_cast<Index>(std::clamp<WideIndex>(cells, -saturated_index, saturated_index));
}

Tensor pad(const Tensor& tensor, std::span<const Padding> paddings, const Word& fill) {
  const Index leading = tensor.rank() - std::ssize(paddings);
  Shape shape = tensor.shape();
  Tensor kept = tensor;
  Indices starts;
  for (Index axis = leading; axis < tensor.rank(); ++axis) {
    const Padding& padding = paddings[axis - leading];
    const WideIndex step = WideIndex{padding.interior} + 1;
    const Index first = removed_by(padding.low, step, shape[axis]);
    const Index count = shape[axis] - first - removed_by(padding.high, step, shape[axis] - first);
    kept = slice(kept, axis, first, count);
    starts.push_back(static_cast<Index>(padding.low + (first * step)));
    shape = shape.with(axis, padding.padded(shape[axis]));
  }
  if (kept.shape() == shape) {
    return kept;
  }
  Tensor background = Tensor::splat(tensor.element_type(), shape, fill);
  if (kept.element_count() == 0) {
    return background;
  }

  TensorBuffer result{tensor.element_type(), shape};
  result.place(background, result.layout());
  Layout target{kept.shape(), result.layout().strides, 0};
  for (Index axis = leading; axis < tensor.rank(); ++axis) {
    target.offset += starts[axis - leading] * target.strides[axis];
    target.strides[axis] *= kept.shape()[axis] > 1 ? paddings[axis - leading].interior + 1 : 1;
  }
  result.place(kept, target);
  return carrying_tags(std::move(result).finish(), {&tensor, 1},
                       [&] { return pad(tensor.tags(), paddings, Word{}); });
}

Tensor select(const Tensor& mask, const Tensor& if_true, const Tensor& if_false) {
  const ElementType& type = if_true.element_type();
  const std::array operands{mask, if_true, if_false};
  Tensor result = map_blocks(operands, type, [&](const Block& block) {
    with_word_size(type.word_size(), [block]<std::size_t Size> {
      const auto [choices, first, second] = block.operands;
      for (std::size_t i = 0; i < block.count; ++i) {
        const std::byte* const chosen = choices[i] == bool_byte(true) ? first : second;
        std::memcpy(block.result + (i * Size), chosen + (i * Size), Size);
      }
    });
  });
  return carrying_tags(std::move(result), std::span{operands}.last(2),
                       [&] { return select(mask, if_true.tags(), if_false.tags()); });
}

bool contains(const Tensor& mask, bool value) {
  return std::ranges::contains(without_repeats(mask).dense().bytes(), bool_byte(value));
}

Tensor take_where(const Tensor& mask, bool side, const Tensor& tensor) {
  const Tensor choices = mask.dense();
  const Tensor source = tensor.dense();
  TensorBuffer result{tensor.element_type(),
                      Shape{std::ranges::count(choices.bytes(), bool_byte(side))}};
  with_word_size(tensor.element_type().word_size(), [&]<std::size_t Size> {
    const std::byte* word = source.bytes().data();
    std::byte* target = result.data();
    for (const std::byte choice : choices.bytes()) {
      if (choice == bool_byte(side)) {
        std::memcpy(target, word, Size);
        target += Size;
      }
      word += Size;
    }
  });
  return carrying_tags(std::move(result).finish(), {&tensor, 1},
                       [&] { return take_where(mask, side, tensor.tags()); });
}

Tensor merge(const Tensor& mask, const Tensor& where_true, const Tensor& where_false) {
  const Tensor choices = mask.dense();
  const std::array sides{where_false.dense(), where_true.dense()};
  TensorBuffer result{where_true.element_type(), mask.shape()};
  with_word_size(where_true.element_type().word_size(), [&]<std::size_t Size> {
    std::array next{sides[0].bytes().data(), sides[1].bytes().data()};
    std::byte* target = result.data();
    for (const std::byte choice : choices.bytes()) {
      const std::byte*& word = next[std::to_integer<std::size_t>(choice)];
      std::memcpy(target, word, Size);
      word += Size;
      target += Size;
    }
  });
  return carrying_tags(std::move(result).finish(), sides,
                       [&] { return merge(mask, where_true.tags(), where_false.tags()); });
}

}  // namespace ulpscope
