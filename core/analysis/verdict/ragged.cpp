#include "analysis/verdict/ragged.hpp"

#include <algorithm>

#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Shape with_rank(const Shape& shape, Index rank) {
  return Shape{Indices(static_cast<std::size_t>(rank - shape.rank()), 1)} + shape;
}

}  // namespace

bool have_one_shape(std::span<const Tensor> tensors) {
  return std::ranges::adjacent_find(tensors, std::not_equal_to{}, &Tensor::shape) == tensors.end();
}

Shape common_room(std::span<const Shape> shapes) {
  const Index rank = std::ranges::max(shapes, {}, &Shape::rank).rank();
  Indices room(static_cast<std::size_t>(rank));
  for (const Shape& shape : shapes) {
    std::ranges::transform(room, with_rank(shape, rank), room.begin(), std::ranges::max);
  }
  return Shape{std::move(room)};
}

Tensor put_in_room(const Tensor& tensor, const Shape& room) {
  if (tensor.shape() == room) {
    return tensor;
  }
  const Shape shape = with_rank(tensor.shape(), room.rank());
  std::vector<Padding> paddings;
  for (Index axis = 0; axis < room.rank(); ++axis) {
    paddings.push_back({.high = room[axis] - shape[axis]});
  }
  return pad(reshape(tensor, shape), paddings, Word{});
}

Tensor taken_from_room(Tensor padded, const Shape& shape) {
  const Shape own = with_rank(shape, padded.rank());
  for (Index axis = 0; axis < own.rank(); ++axis) {
    padded = slice(padded, axis, 0, own[axis]);
  }
  return reshape(padded, shape);
}

std::optional<Index> index_from_room(Index index, const Shape& room, const Shape& shape) {
  const Shape own = with_rank(shape, room.rank());
  Index found = 0;
  for (Index axis = 0; axis < own.rank(); ++axis) {
    const Index along = index / room.from(axis + 1).element_count() % room[axis];
    if (along >= own[axis]) {
      return std::nullopt;
    }
    found = (found * own[axis]) + along;
  }
  return found;
}

}  // namespace ulpscope
