#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "support/host.hpp"
#include "support/lists.hpp"
#include "tensor/views.hpp"

namespace ulpscope {

/// Adds up what `measure` finds in parts of tensors of one shape, which are in memory. The host's
/// threads share the parts, but the shape alone decides them, so that sums come out the same.
template <class Measure>
auto measure_in_parts(std::span<const Tensor> tensors, const Measure& measure) {
  constexpr Index part_size = Index{1} << 15;
  const Shape& shape = tensors[0].shape();
  if (shape.element_count() < 2 * part_size) {
    return measure(tensors);
  }
  const Index axis =
      std::ranges::find_if(shape, [](Index extent) { return extent > 1; }) - shape.begin();
  const Index length = std::max<Index>(part_size / shape.from(axis + 1).element_count(), 1);
  std::vector<decltype(measure(tensors))> found((shape[axis] + length - 1) / length);
  share_work(found.size(), [&](std::size_t place) {
    const Index first = static_cast<Index>(place) * length;
    found[place] = measure(mapped(tensors, [&](const Tensor& tensor) {
      return slice(tensor, axis, first, std::min(length, shape[axis] - first));
    }));
  });
  for (const auto& part : std::span{found}.subspan(1)) {
    found[0].add(part);
  }
  return found[0];
}

}  // namespace ulpscope
