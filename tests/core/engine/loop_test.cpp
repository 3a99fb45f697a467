// Kernels against plain loops in the host's float32, on seeded geometries.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

constexpr int trials = 200;

Index between(std::mt19937& generator, Index least, Index most) {
  return least + static_cast<Index>(generator() % (most - least + 1));
}

/// Few distinct values, so that ties, both zeros and NaNs meet.
std::vector<float> awkward_floats(std::mt19937& generator, Index count) {
  constexpr std::array choices{0.0F, -0.0F, 1.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()};
  std::vector<float> values(count);
  std::ranges::generate(values, [&] { return choices[generator() % choices.size()]; });
  return values;
}

struct Axis {
  Index extent, kernel, stride, dilation, before, after;

  [[nodiscard]] Index places() const {
    return ((extent + before + after - (dilation * (kernel - 1)) - 1) / stride) + 1;
  }
  /// -1 in the padding.
  [[nodiscard]] Index cell(Index place, Index tap) const {
    const Index index = (place * stride) + (tap * dilation) - before;
    return index >= 0 && index < extent ? index : -1;
  }
};

struct Plane {
  Axis rows, columns;

  [[nodiscard]] Indices each(Index Axis::* field) const { return {rows.*field, columns.*field}; }
  [[nodiscard]] Index cells() const { return rows.extent * columns.extent; }
  [[nodiscard]] Index taps() const { return rows.kernel * columns.kernel; }
  [[nodiscard]] Index places() const { return rows.places() * columns.places(); }
  [[nodiscard]] Index cell(Index place, Index tap) const {
    const Index row = rows.cell(place / columns.places(), tap / columns.kernel);
    const Index column = columns.cell(place % columns.places(), tap % columns.kernel);
    return row < 0 || column < 0 ? -1 : (row * columns.extent) + column;
  }
  [[nodiscard]] Attributes attributes() const {
    return {{"spatial_rank", Index{2}},
            {"kernel", each(&Axis::kernel)},
            {"stride", each(&Axis::stride)},
            {"padding", each(&Axis::before)}};
  }
};

struct Convolution {
  Plane plane;
  Index batch, groups, channels, filters;
  std::vector<float> x, weight, bias;

  [[nodiscard]] float at(Index image, Index filter, Index place) const {
    const Index first = filter / (filters / groups) * (channels / groups);
    float sum = 0;
    for (Index channel = first; channel < first + (channels / groups); ++channel) {
      for (Index tap = 0; tap < plane.taps(); ++tap) {
        const Index cell = plane.cell(place, tap);
        const float value = cell < 0 ? 0 : x[((image * channels + channel) * plane.cells()) + cell];
        sum += value * weight[((filter * channels + channel) * plane.taps()) + tap];
      }
    }
    return sum + bias[filter];
  }
};

TEST_CASE("conv sums through the channels of a group, and within each through the taps") {
  std::mt19937 generator{1};
  const auto pick = [&](Index least, Index most) { return between(generator, least, most); };
  const auto axis = [&] {
    return Axis{pick(5, 7), pick(1, 3), pick(1, 3), pick(1, 2), pick(0, 2), pick(0, 2)};
  };
  for (int trial = 0; trial < trials; ++trial) {
    const Plane plane{axis(), axis()};
    const Index groups = pick(1, 3);
    Convolution conv{plane, pick(1, 2), groups, groups * pick(1, 2), groups * pick(1, 2)};
    const Shape x_shape = Shape{conv.batch, conv.channels} + Shape{plane.each(&Axis::extent)};
    const Shape weight_shape =
        Shape{conv.filters, conv.channels} + Shape{plane.each(&Axis::kernel)};
    conv.x = random_floats(generator, x_shape.element_count());
    conv.weight = random_floats(generator, weight_shape.element_count());
    conv.bias = random_floats(generator, conv.filters);

    const Shape shape{conv.batch, conv.filters, plane.rows.places(), plane.columns.places()};
    std::vector<float> expected(shape.element_count());
    for (Index i = 0; i < shape.element_count(); ++i) {
      const Index map = i / plane.places();
      expected[i] = conv.at(map / conv.filters, map % conv.filters, i % plane.places());
    }

    Attributes attributes = plane.attributes();
    attributes.set("padding_after", plane.each(&Axis::after));
    attributes.set("dilation", plane.each(&Axis::dilation));
    attributes.set("groups", groups);
    attributes.set("channel_axis", Index{1});
    attributes.set("in_channels", conv.channels);
    attributes.set("out_channels", conv.filters);
    const Weights weights{{"weight", {float32s(weight_shape, conv.weight)}},
                          {"bias", {float32s({conv.filters}, conv.bias)}}};
    const auto run = run_node("conv", shape, {float32s(x_shape, conv.x)}, attributes, weights);
    CHECK(run->outputs[0] == float32s(shape, expected));
  }
}

TEST_CASE("max_pool skips padding, and keeps the first of equal or unordered cells") {
  std::mt19937 generator{2};
  const auto axis = [&] {
    const Index kernel = between(generator, 1, 4);
    const Index padding = between(generator, 0, kernel / 2);
    return Axis{between(generator, 4, 6), kernel, between(generator, 1, 3), 1, padding, padding};
  };
  for (int trial = 0; trial < trials; ++trial) {
    const Plane plane{axis(), axis()};
    const std::vector<float> x = awkward_floats(generator, plane.cells());
    std::vector<float> expected;
    for (Index place = 0; place < plane.places(); ++place) {
      std::optional<float> best;
      for (Index tap = 0; tap < plane.taps(); ++tap) {
        const Index cell = plane.cell(place, tap);
        if (cell >= 0 && (!best || x[cell] > *best)) {
          best = x[cell];
        }
      }
      expected.push_back(*best);
    }
    const Shape shape{plane.rows.places(), plane.columns.places()};
    const Tensor operand = float32s(Shape{plane.each(&Axis::extent)}, x);
    CHECK(run_node("max_pool", shape, {operand}, plane.attributes())->outputs[0] ==
          float32s(shape, expected));
  }
}

TEST_CASE("top_k_mask counts the elements that beat each one") {
  std::mt19937 generator{3};
  for (int trial = 0; trial < trials; ++trial) {
    const Index length = between(generator, 1, 9);
    const Index k = between(generator, 0, length + 1);
    const std::vector<float> x = awkward_floats(generator, length);
    std::vector<float> expected;
    for (Index i = 0; i < length; ++i) {
      Index betters = 0;
      for (Index j = 0; j < length; ++j) {
        betters += static_cast<Index>(x[j] > x[i] || (j < i && !(x[i] > x[j])));
      }
      expected.push_back(betters < k ? 1 : 0);
    }
    CHECK(run_node("top_k_mask", {length}, {float32s({length}, x)}, {{"k", k}})->outputs[0] ==
          float32s({length}, expected));
  }
}

TEST_CASE("matmul broadcasts its leading axes") {
  std::mt19937 generator{4};
  for (int trial = 0; trial < trials; ++trial) {
    const auto pick = [&](Index least) { return between(generator, least, 4); };
    const auto [outer, inner, rows, terms, columns] =
        std::array{pick(1), pick(1), pick(1), pick(0), pick(1)};
    const std::vector<float> lhs = random_floats(generator, outer * rows * terms);
    const std::vector<float> rhs = random_floats(generator, inner * terms * columns);
    const Shape shape{outer, inner, rows, columns};
    std::vector<float> expected(shape.element_count());
    for (Index i = 0; i < shape.element_count(); ++i) {
      const Index matrix = i / (rows * columns);
      const Index row = (matrix / inner * rows) + (i / columns % rows);
      for (Index term = 0; term < terms; ++term) {
        expected[i] += lhs[(row * terms) + term] *
                       rhs[(((matrix % inner * terms) + term) * columns) + (i % columns)];
      }
    }
    const std::vector operands{float32s({outer, 1, rows, terms}, lhs),
                               float32s({inner, terms, columns}, rhs)};
    CHECK(run_node("matmul", shape, operands)->outputs[0] == float32s(shape, expected));
  }
}

TEST_CASE("layernorm centres twice for the variance, and once for the result") {
  std::mt19937 generator{5};
  for (int trial = 0; trial < trials; ++trial) {
    const Index length = between(generator, 1, 20);
    const auto centred = [&](std::vector<float> row) {
      const float mean =
          std::ranges::fold_left(row, 0.0F, std::plus{}) / static_cast<float>(length);
      std::ranges::for_each(row, [&](float& value) { value -= mean; });
      return row;
    };
    const std::vector<float> x = random_floats(generator, length);
    std::vector<float> expected = centred(x);
    float squares = 0;
    for (const float value : centred(expected)) {
      squares += value * value;
    }
    for (float& value : expected) {
      value /= std::sqrt((squares / static_cast<float>(length)) + 1e-5F);
    }
    const auto run = run_node("layernorm", {length}, {float32s({length}, x)}, {{"axis", Index{0}}});
    CHECK(run->outputs[0] == float32s({length}, expected));
  }
}

}  // namespace
}  // namespace ulpscope::testing
