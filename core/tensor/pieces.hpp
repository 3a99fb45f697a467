#pragma once

// Working on deferred tensors a piece at a time, so that memory does not grow with their size.

#include <functional>
#include <initializer_list>
#include <span>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// The axes from the longest stride to the shortest. A range of the first is a run of storage.
Indices storage_order(const Tensor& tensor);

/// The inverse of `permute`.
Tensor unpermute(const Tensor& tensor, const Indices& order);

/// Whether the tensor is deferred, and its words reach over more than one piece.
bool has_many_pieces(const Tensor& tensor);

/// How many indices of this axis of a deferred tensor make one piece.
Index piece_length(const Tensor& tensor, Index axis);

/// `Tensor::loaded` for one of many pieces.
Tensor assemble_pieces(const Tensor& tensor);

/// Visits tensors of one shape in corresponding pieces, which are in memory and keep the axes.
/// Unless one of them has many pieces, there is a single visit.
void for_each_piece(std::initializer_list<Tensor> tensors,
                    const std::function<void(std::span<const Tensor>)>& visit);

/// These indices of one axis of a deferred tensor, in memory. They rise, and are not empty.
Tensor load_indices(const Tensor& tensor, Index axis, const Indices& indices);

/// A deferred tensor equal to `value`, which `make` computes again whenever the cache has lost it.
/// One of `sources`, which is all that `make` reads, is deferred.
Tensor remade(const Tensor& value, std::span<const Tensor> sources, std::function<Tensor()> make);

/// How many suppliers one run of words passes through on its way from all of these.
Index steps_of(std::span<const Tensor> tensors);

}  // namespace ulpscope
