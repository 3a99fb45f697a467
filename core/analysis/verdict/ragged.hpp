#pragma once

// Samples may give one value different shapes. As one tensor, each lies at the start of a room that
// any of them fits, and zeros fill the rest.

#include <optional>
#include <span>

#include "tensor/tensor.hpp"

namespace ulpscope {

bool have_one_shape(std::span<const Tensor> tensors);

/// Axes line up at the right.
Shape common_room(std::span<const Shape> shapes);

Tensor put_in_room(const Tensor& tensor, const Shape& room);
Tensor taken_from_room(Tensor padded, const Shape& shape);

/// The row-major index in the shape of an element of the room, unless that is padding.
std::optional<Index> index_from_room(Index index, const Shape& room, const Shape& shape);

}  // namespace ulpscope
