#include "analysis/verdict/padded_positions.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/doubles.hpp"
#include "support/lists.hpp"
#include "tensor/movement.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

using Line = PaddedPositions::Line;

/// A model of sound has one position for many of the input's, and it is the sample's own if they
/// all are. At least one is.
Line stretched(const Line& line, Index extent) {
  const Index length = std::ssize(line);
  Line own(static_cast<std::size_t>(extent));
  for (Index place = 0; place < extent; ++place) {
    const auto first = line.begin() + (place * length / extent);
    const auto last = line.begin() + ((((place + 1) * length) + extent - 1) / extent);
    own[place] = std::find(first, last, false) == last;
  }
  if (extent > 0 && !std::ranges::contains(own, true)) {
    own[(std::ranges::find(line, true) - line.begin()) % length * extent / length] = true;
  }
  return own;
}

/// The own positions stay where they are, and fill the others in turn.
Tensor repeat_own(const Tensor& tensor, Index axis, const Line& own) {
  Indices kept;
  for (Index place = 0; place < std::ssize(own); ++place) {
    if (own[place]) {
      kept.push_back(place);
    }
  }
  // The start and the length of each stretch that is copied whole.
  std::vector<std::pair<Index, Index>> stretches;
  std::size_t filled = 0;
  for (Index place = 0; place < std::ssize(own); ++place) {
    const Index source = own[place] ? place : kept[filled++ % kept.size()];
    if (stretches.empty() || stretches.back().first + stretches.back().second != source) {
      stretches.emplace_back(source, 0);
    }
    ++stretches.back().second;
  }
  const auto piece = [&](const auto& stretch) {
    return slice(tensor, axis, stretch.first, stretch.second);
  };
  return stretches.size() > 1 ? concatenate(mapped(stretches, piece), axis) : tensor;
}

}  // namespace

std::vector<bool> PaddedPositions::own_rows(const Shape& shape, std::optional<Index> row_axis,
                                            std::size_t output, std::size_t run) const {
  const Shape rows = row_axis ? shape.with(*row_axis, 1) : shape;
  const Index count = rows.element_count();
  std::vector<bool> is_own(static_cast<std::size_t>(count), true);
  if (axes.empty()) {
    return is_own;
  }
  for (const Axis& padded : axes[output]) {
    const Index axis = padded.axis;
    if (axis == row_axis) {
      continue;
    }
    const std::vector<Line> lines = mapped(
        masks[padded.mask][run], [&](const Line& line) { return stretched(line, shape[axis]); });
    const Index stride = rows.from(axis + 1).element_count();
    for (Index row = 0; row < count; ++row) {
      const Line& own = lines[row * std::ssize(lines) / count];
      is_own[row] = is_own[row] && own[row / stride % rows[axis]];
    }
  }
  return is_own;
}

Tensor PaddedPositions::overwritten(const Tensor& tensor, std::size_t output,
                                    std::size_t run) const {
  if (is_inferred || axes.empty() || axes[output].empty()) {
    return tensor;
  }
  const Index batch = std::ssize(masks[0][run]);
  std::vector<Tensor> samples;
  for (Index place = 0; place < batch; ++place) {
    Tensor sample = batch > 1 ? slice(tensor, 0, place, 1) : tensor;
    for (const auto& [axis, mask] : axes[output]) {
      sample = repeat_own(sample, axis, stretched(masks[mask][run][place], tensor.shape()[axis]));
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
