#include "analysis/verdict/padded_positions.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/doubles.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

Tensor repeat_first(const Tensor& tensor, Index axis, Index count) {
  const Index extent = tensor.shape()[axis];
  std::vector<Tensor> pieces;
  for (Index done = 0; done < extent; done += count) {
    pieces.push_back(slice(tensor, axis, 0, std::min(count, extent - done)));
  }
  return pieces.size() > 1 ? concatenate(pieces, axis) : tensor;
}

}  // namespace

Index PaddedPositions::own_extent(Index own_length, Index extent) const {
  // A model of sound has one position for many of the input's.
  return std::max<Index>(own_length * extent / length, 1);
}

std::vector<bool> PaddedPositions::own_rows(const Shape& shape, std::optional<Index> row_axis,
                                            std::size_t output, std::size_t run) const {
  const Shape rows = row_axis ? shape.with(*row_axis, 1) : shape;
  const Index count = rows.element_count();
  std::vector<bool> is_own(static_cast<std::size_t>(count), true);
  if (axes.empty()) {
    return is_own;
  }
  for (const Index axis : axes[output]) {
    const Indices& lengths = own_lengths[run];
    const Index stride = rows.from(axis + 1).element_count();
    for (Index row = 0; row < count; ++row) {
      const Index own = own_extent(lengths[row * std::ssize(lengths) / count], shape[axis]);
      is_own[row] = is_own[row] && row / stride % rows[axis] < own;
    }
  }
  return is_own;
}

Tensor PaddedPositions::overwritten(const Tensor& tensor, std::size_t output,
                                    std::size_t run) const {
  if (is_inferred || axes.empty() || axes[output].empty()) {
    return tensor;
  }
  const Indices& lengths = own_lengths[run];
  std::vector<Tensor> samples;
  for (Index place = 0; place < std::ssize(lengths); ++place) {
    Tensor sample = lengths.size() > 1 ? slice(tensor, 0, place, 1) : tensor;
    for (const Index axis : axes[output]) {
      sample = repeat_first(sample, axis, own_extent(lengths[place], tensor.shape()[axis]));
    }
    samples.push_back(std::move(sample));
  }
  return samples.size() > 1 ? concatenate(samples, 0) : samples[0];
}

void PaddedPositions::overwrite(std::vector<double>& values, const Shape& shape, std::size_t output,
                                std::size_t run) const {
  if (values.empty() || axes.empty()) {
    return;
  }
  TensorBuffer buffer{formats::float64, shape};
  std::memcpy(buffer.data(), values.data(), values.size() * sizeof(double));
  values.clear();
  for_each_double([&](double value) { values.push_back(value); },
                  overwritten(std::move(buffer).finish(), output, run));
}

}  // namespace ulpscope
