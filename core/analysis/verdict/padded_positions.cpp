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

Tensor PaddedPositions::overwritten(const Tensor& tensor, std::size_t output,
                                    std::size_t run) const {
  if (axes.empty() || axes[output].empty()) {
    return tensor;
  }
  const Indices& lengths = own_lengths[run];
  std::vector<Tensor> samples;
  for (Index place = 0; place < std::ssize(lengths); ++place) {
    Tensor sample = lengths.size() > 1 ? slice(tensor, 0, place, 1) : tensor;
    for (const Index axis : axes[output]) {
      // A model of sound has one position for many of the input's.
      const Index own = lengths[place] * tensor.shape()[axis] / length;
      sample = repeat_first(sample, axis, std::max<Index>(own, 1));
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
