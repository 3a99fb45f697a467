#include "tensor/pieces.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "tensor/supplier.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

class RemadeSupplier final : public Supplier {
 public:
  RemadeSupplier(const Supplier& source, Index size, Index steps, std::function<Tensor()> make)
      : Supplier{source.cache(), size, size, steps}, make_{std::move(make)} {}

 private:
  [[nodiscard]] Tensor make(Index /*first*/, Index /*count*/) const override { return make_(); }

  std::function<Tensor()> make_;
};

/// Copies `part` into a buffer, where it begins at these indices of two axes.
void place_from(TensorBuffer& buffer, const Tensor& part, Index row, Index axis = 0,
                Index index = 0) {
  const Indices& strides = buffer.layout().strides;
  buffer.place(part, {part.shape(), strides, (row * strides[0]) + (index * strides[axis])});
}

/// `load_indices` of the axis along which storage runs.
Tensor load_rows(const Tensor& tensor, const Indices& rows) {
  // One read costs about as much as this share of a piece, most of all in a browser.
  constexpr Index most_reads_of_piece = 64;
  TensorBuffer buffer{tensor.element_type(), tensor.shape().with(0, std::ssize(rows))};
  const Index length = piece_length(tensor, 0);
  for (auto row = rows.begin(); row != rows.end();) {
    const Index start = *row / length * length;
    const auto end = std::lower_bound(row, rows.end(), start + length);
    const Tensor piece = slice(tensor, 0, start, std::min(length, tensor.shape()[0] - start));
    const Tensor source = end - row > most_reads_of_piece ? piece.loaded() : piece;
    for (; row != end; ++row) {
      place_from(buffer, slice(source, 0, *row - start, 1), row - rows.begin());
    }
  }
  return std::move(buffer).finish();
}

/// `load_indices` of any other axis, which takes a look at every piece.
Tensor load_columns(const Tensor& tensor, Index axis, const Indices& columns) {
  TensorBuffer buffer{tensor.element_type(), tensor.shape().with(axis, std::ssize(columns))};
  Index row = 0;
  for_each_piece({tensor}, [&](std::span<const Tensor> pieces) {
    for (Index place = 0; place < std::ssize(columns); ++place) {
      place_from(buffer, slice(pieces[0], axis, columns[place], 1), row, axis, place);
    }
    row += pieces[0].shape()[0];
  });
  return std::move(buffer).finish();
}

}  // namespace

Indices storage_order(const Tensor& tensor) {
  const auto reach = [&](Index axis) {
    return tensor.shape()[axis] > 1 ? std::abs(tensor.layout().strides[axis]) : -1;
  };
  Indices order;
  for (Index axis = 0; axis < tensor.rank(); ++axis) {
    order.insert(std::ranges::upper_bound(order, reach(axis), std::greater{}, reach), axis);
  }
  return order;
}

Tensor unpermute(const Tensor& tensor, const Indices& order) {
  Indices inverse(order.size());
  for (Index axis = 0; axis < std::ssize(order); ++axis) {
    inverse[order[axis]] = axis;
  }
  return permute(tensor, inverse);
}

bool has_many_pieces(const Tensor& tensor) {
  return tensor.is_deferred() && tensor.layout().span().count > tensor.supplier()->piece_size();
}

Index piece_length(const Tensor& tensor, Index axis) {
  const Index stride = std::max<Index>(std::abs(tensor.layout().strides[axis]), 1);
  return std::max<Index>(tensor.supplier()->piece_size() / stride, 1);
}

Tensor assemble_pieces(const Tensor& tensor) {
  const Tensor distinct = without_repeats(tensor);
  const Indices order = storage_order(distinct);
  const Tensor ordered = permute(distinct, order);
  const Index rows = ordered.shape()[0];
  // Windows overlap, so all their rows can seem to fit one piece.
  const Index length = std::min(piece_length(ordered, 0), rows - 1);
  TensorBuffer buffer{tensor.element_type(), ordered.shape()};
  for (Index row = 0; row < rows; row += length) {
    place_from(buffer, slice(ordered, 0, row, std::min(length, rows - row)), row);
  }
  return broadcast(unpermute(std::move(buffer).finish(), order), tensor.shape());
}

void for_each_piece(std::initializer_list<Tensor> tensors,
                    const std::function<void(std::span<const Tensor>)>& visit) {
  std::vector<Tensor> pieces;
  const Tensor* const large = std::ranges::find_if(tensors, has_many_pieces);
  if (large == tensors.end()) {
    std::ranges::transform(tensors, std::back_inserter(pieces), &Tensor::loaded);
    visit(pieces);
    return;
  }
  const Index axis = storage_order(*large)[0];
  const Index extent = large->shape()[axis];
  const Index length = piece_length(*large, axis);
  for (Index start = 0; start < extent; start += length) {
    pieces.clear();
    for (const Tensor& tensor : tensors) {
      pieces.push_back(slice(tensor, axis, start, std::min(length, extent - start)).loaded());
    }
    visit(pieces);
  }
}

Tensor load_indices(const Tensor& tensor, Index axis, const Indices& indices) {
  const Indices order = storage_order(tensor);
  const Tensor ordered = permute(tensor, order);
  const Index place = std::ranges::find(order, axis) - order.begin();
  return unpermute(place == 0 ? load_rows(ordered, indices) : load_columns(ordered, place, indices),
                   order);
}

Tensor remade(const Tensor& value, std::span<const Tensor> sources, std::function<Tensor()> make) {
  const Supplier& source = *std::ranges::find_if(sources, &Tensor::is_deferred)->supplier();
  const Index size = value.element_count();
  const auto supplier =
      std::make_shared<const RemadeSupplier>(source, size, steps_of(sources) + 1, std::move(make));
  supplier->cache()->add(*supplier, 0, reshape(value.dense(), {size}));
  return Tensor::deferred(value.element_type(), value.shape(), supplier);
}

Index steps_of(std::span<const Tensor> tensors) {
  Index steps = 0;
  for (const Tensor& tensor : tensors) {
    steps += tensor.is_deferred() ? tensor.supplier()->steps() : 0;
  }
  return steps;
}

}  // namespace ulpscope
