#include "tensor/views.hpp"

#include <algorithm>

#include "tensor/fixtures.hpp"

namespace ulpscope::testing {
namespace {

/// Calls `check(sampler, tensor)` on scattered tensors with words of every size.
void for_sampled_tensors(int least_rank,
                         const std::function<void(Sampler&, const Tensor&)>& check) {
  Sampler sampler;
  for (const ElementType& type : types_of_each_size()) {
    for (int i = 0; i < sample_count(60); ++i) {
      const Tensor plain = generate(type, draw_shape(sampler, least_rank, 4),
                                    [&] { return sampler.uniform_bits(type.width()); });
      check(sampler, scattered(sampler, plain));
    }
  }
}

int draw_axis(Sampler& sampler, const Tensor& tensor) {
  return sampler.between(0, static_cast<int>(tensor.rank()) - 1);
}

/// Another shape with as many elements.
Shape draw_regrouping(Sampler& sampler, Index count) {
  Indices extents;
  for (int i = sampler.between(0, 8); i > 0; --i) {
    if (const Index extent = sampler.between(1, 6); count % extent == 0) {
      extents.push_back(extent);
      count /= extent;
    }
  }
  extents.insert(sampler.one_in(2) ? extents.begin() : extents.end(), count);
  return Shape{extents};
}

TEST_CASE("reshape keeps row-major order") {
  for_sampled_tensors(0, [](Sampler& sampler, const Tensor& tensor) {
    const Shape shape = draw_regrouping(sampler, tensor.element_count());
    const std::vector<Indices> sources = all_indices(tensor.shape());
    std::size_t next = 0;
    require_elements(reshape(tensor, shape), shape,
                     [&](const Indices&) { return element(tensor, sources[next++]); });
  });
}

TEST_CASE("reshape copies only where no strides describe the result") {
  const Tensor matrix = tensor_of(int32, {2, 4}, {0, 1, 2, 3, 4, 5, 6, 7});
  const Tensor transposed = permute(matrix, {1, 0});
  CHECK(reshape(transposed, {2, 2, 1, 2}).storage() == matrix.storage());
  CHECK(reshape(transposed, {8}) == tensor_of(int32, {8}, {0, 4, 1, 5, 2, 6, 3, 7}));

  const Tensor splat = Tensor::splat(int32, {1 << 20, 1 << 20}, Word{1});
  CHECK(reshape(splat, {1 << 10, 1 << 30}).storage() == splat.storage());
}

TEST_CASE("axis i of a permuted tensor is axis order[i] of the operand") {
  for_sampled_tensors(1, [](Sampler& sampler, const Tensor& tensor) {
    Indices order = indices_below(tensor.rank());
    for (Index& axis : order) {
      std::swap(axis, order[draw_axis(sampler, tensor)]);
    }
    require_elements(permute(tensor, order), tensor.shape().at(order), [&](const Indices& index) {
      Indices source(index.size());
      for (std::size_t axis = 0; axis < index.size(); ++axis) {
        source[order[axis]] = index[axis];
      }
      return element(tensor, source);
    });
  });
}

TEST_CASE("moving an axis keeps the order of the rest") {
  const Tensor tensor = Tensor::splat(int32, {2, 3, 4, 5}, Word{});
  CHECK(move_axis(tensor, 0, 2).shape() == Shape{3, 4, 2, 5});
  CHECK(move_axis(tensor, 3, 1).shape() == Shape{2, 5, 3, 4});
}

TEST_CASE("broadcasting repeats new axes and those of extent 1") {
  for_sampled_tensors(0, [](Sampler& sampler, const Tensor& tensor) {
    const Shape leading = draw_shape(sampler, 0, 1);
    Indices extents = tensor.shape().extents();
    std::ranges::replace(extents, 1, sampler.between(0, 3));
    const Shape shape = leading + Shape{extents};
    require_elements(broadcast(tensor, shape), shape, [&](const Indices& index) {
      Indices source(index.begin() + static_cast<int>(leading.rank()), index.end());
      for (Index axis = 0; axis < tensor.rank(); ++axis) {
        source[axis] %= tensor.shape()[axis];
      }
      return element(tensor, source);
    });
  });
}

TEST_CASE("broadcasting to listed axes can reorder them") {
  const Tensor matrix = tensor_of(int32, {2, 2}, {1, 2, 3, 4});
  const Tensor cube = broadcast(matrix, {2, 2, 2}, {2, 0});
  CHECK(cube == tensor_of(int32, {2, 2, 2}, {1, 3, 1, 3, 2, 4, 2, 4}));
  CHECK(without_repeats(cube) == tensor_of(int32, {2, 1, 2}, {1, 3, 2, 4}));
}

TEST_CASE("a slice steps either way from its start") {
  for_sampled_tensors(1, [](Sampler& sampler, const Tensor& tensor) {
    const int axis = draw_axis(sampler, tensor);
    const auto extent = static_cast<int>(tensor.shape()[axis]);
    const int start = sampler.between(0, std::max(extent - 1, 0));
    const int step = sampler.pick({-2, -1, 1, 2, 3});
    const int room = step > 0 ? (extent - 1 - start) / step : start / -step;
    const int count = extent == 0 ? 0 : sampler.between(0, room + 1);
    require_elements(slice(tensor, axis, start, count, step), tensor.shape().with(axis, count),
                     [&](Indices index) {
                       index[axis] = start + (index[axis] * step);
                       return element(tensor, index);
                     });
  });
}

TEST_CASE("a window's tap lies at place × stride + tap × dilation") {
  for_sampled_tensors(2, [](Sampler& sampler, const Tensor& tensor) {
    const Index leading = tensor.rank() - sampler.between(1, 2);
    std::vector<Slide> slides;
    Indices extents = tensor.shape().extents();
    for (Index axis = leading; axis < tensor.rank(); ++axis) {
      const Slide slide{sampler.between(1, 3), sampler.between(1, 2), sampler.between(1, 2)};
      Index places = 0;
      while ((places * slide.stride) + ((slide.size - 1) * slide.dilation) < extents[axis]) {
        ++places;
      }
      extents[axis] = places;
      extents.push_back(slide.size);
      slides.push_back(slide);
    }
    require_elements(windows(tensor, slides), Shape{extents}, [&](Indices index) {
      for (Index axis = leading; const Slide& slide : slides) {
        const Index tap = index[axis + std::ssize(slides)];
        index[axis] = (index[axis] * slide.stride) + (tap * slide.dilation);
        ++axis;
      }
      index.resize(tensor.shape().extents().size());
      return element(tensor, index);
    });
  });
}

TEST_CASE("picking from the trailing axes counts in row-major order") {
  for_sampled_tensors(1, [](Sampler& sampler, const Tensor& tensor) {
    const Index leading = draw_axis(sampler, tensor);
    for (Index flat = 0; const Indices& tail : all_indices(tensor.shape().from(leading))) {
      require_elements(pick_trailing(tensor, tensor.rank() - leading, flat++),
                       tensor.shape().before(leading), [&](Indices index) {
                         index.insert(index.end(), tail.begin(), tail.end());
                         return element(tensor, index);
                       });
    }
  });
}

TEST_CASE("a step too large to multiply is harmless where it is never taken") {
  const Tensor matrix = tensor_of(int32, {2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(slice(matrix, 0, 1, 1, INT64_MAX) == tensor_of(int32, {1, 3}, {4, 5, 6}));
  const std::array slides{Slide{1, INT64_MAX, INT64_MAX}, Slide{2, INT64_MAX, 2}};
  CHECK(windows(matrix, slides) == tensor_of(int32, {1, 1, 1, 2}, {1, 3}));
}

}  // namespace
}  // namespace ulpscope::testing
