#include "tensor/movement.hpp"

#include <array>

#include "tensor/fixtures.hpp"
#include "tensor/views.hpp"

namespace ulpscope::testing {
namespace {

Tensor draw_tensor(Sampler& sampler, const ElementType& type, const Shape& shape) {
  const auto draw_word = [&] { return sampler.uniform_bits(type.width()); };
  return scattered(sampler, generate(type, shape, draw_word));
}

void for_each_size(const std::function<void(Sampler&, const ElementType&)>& check) {
  Sampler sampler;
  for (const ElementType& type : types_of_each_size()) {
    for (int i = 0; i < sample_count(60); ++i) {
      check(sampler, type);
    }
  }
}

/// The element that lands on this index, or the fill.
Word padded_element(const Tensor& tensor, std::span<const Padding> paddings, const Word& fill,
                    Indices index) {
  for (Index axis = tensor.rank() - std::ssize(paddings); const Padding& padding : paddings) {
    const Index distance = index[axis] - padding.low;
    const Index step = padding.interior + 1;
    if (distance < 0 || distance % step != 0 || distance / step >= tensor.shape()[axis]) {
      return fill;
    }
    index[axis++] = distance / step;
  }
  return element(tensor, index);
}

TEST_CASE("concatenation lays the pieces end to end, empty ones too") {
  for_each_size([](Sampler& sampler, const ElementType& type) {
    const Shape shape = draw_shape(sampler, 1, 3);
    const int axis = sampler.between(0, static_cast<int>(shape.rank()) - 1);
    std::vector<Tensor> pieces;
    Index total = 0;
    for (int i = sampler.between(1, 3); i > 0; --i) {
      pieces.push_back(draw_tensor(sampler, type, shape.with(axis, sampler.between(0, 3))));
      total += pieces.back().shape()[axis];
    }
    require_elements(concatenate(pieces, axis), shape.with(axis, total), [&](Indices index) {
      auto piece = pieces.begin();
      for (; index[axis] >= piece->shape()[axis]; ++piece) {
        index[axis] -= piece->shape()[axis];
      }
      return element(*piece, index);
    });
  });
}

TEST_CASE("padding adds cells at the edges and between elements, or cuts them off") {
  for_each_size([](Sampler& sampler, const ElementType& type) {
    const Tensor tensor = draw_tensor(sampler, type, draw_shape(sampler, 2, 3));
    Indices extents = tensor.shape().extents();
    std::vector<Padding> paddings;
    for (Index& extent : std::span{extents}.last(sampler.between(1, 2))) {
      const Index interior = sampler.pick({0, 0, 1, 2});
      const Index spread = extent + (std::max<Index>(extent - 1, 0) * interior);
      const Index low = sampler.between(-6, 3);
      const Index high = std::max<Index>(sampler.between(-4, 4), -spread - low);
      paddings.push_back({low, high, interior});
      extent = low + spread + high;
    }
    const Word fill = sampler.uniform_bits(type.width());
    require_elements(pad(tensor, paddings, fill), Shape{extents}, [&](const Indices& index) {
      return padded_element(tensor, paddings, fill, index);
    });
  });
}

TEST_CASE("huge edges and gaps that cancel leave a small tensor") {
  constexpr Index far = Index{1} << 53;
  const Tensor pair = tensor_of(int32, {2}, {1, 2});
  CHECK(pad(pair, std::array{Padding{-far, 1, far}}, Word{9}) == tensor_of(int32, {3}, {9, 2, 9}));
  CHECK(pad(pair, std::array{Padding{far, -far, 0}}, Word{9}) == tensor_of(int32, {2}, {9, 9}));
}

TEST_CASE("edges and gaps cancel exactly even where their sums pass 64 bits") {
  const Tensor triple = tensor_of(int32, {3}, {1, 2, 3});
  const Padding padding{INT64_MIN + 1, INT64_MIN, INT64_MAX};
  CHECK(padding.padded(3) == 2);
  CHECK(pad(triple, {&padding, 1}, Word{9}) == tensor_of(int32, {2}, {9, 2}));
  CHECK(Padding{-saturated_index, 0, saturated_index}.padded(3) == saturated_index);
}

TEST_CASE("select broadcasts its three operands") {
  for_each_size([](Sampler& sampler, const ElementType& type) {
    const Shape shape = draw_shape(sampler, 3, 3);
    const Tensor mask = draw_tensor(sampler, ElementType::boolean(), shape.with(1, 1));
    const Tensor if_true = draw_tensor(sampler, type, shape.from(1));
    const Tensor if_false = draw_tensor(sampler, type, shape.from(2));
    require_elements(select(mask, if_true, if_false), shape, [&](const Indices& index) {
      const bool choice = element(mask, {index[0], 0, index[2]}) == Word{1};
      return choice ? element(if_true, {index[1], index[2]}) : element(if_false, {index[2]});
    });
  });
}

TEST_CASE("a mask splits a tensor in order, and merging puts it together again") {
  for_each_size([](Sampler& sampler, const ElementType& type) {
    const Shape shape = draw_shape(sampler, 0, 3);
    const Tensor mask = draw_tensor(sampler, ElementType::boolean(), shape);
    const Tensor tensor = draw_tensor(sampler, type, shape);
    std::array<std::vector<Word>, 2> sides;
    for (const Indices& index : all_indices(shape)) {
      sides[element(mask, index).low()].push_back(element(tensor, index));
    }
    for (const bool side : {false, true}) {
      REQUIRE(take_where(mask, side, tensor).words() == sides[side]);
      REQUIRE(contains(mask, side) == !sides[side].empty());
    }
    const Tensor where_true = scattered(sampler, vector_of(type, sides[1]));
    require_elements(merge(mask, where_true, vector_of(type, sides[0])), shape,
                     [&](const Indices& index) { return element(tensor, index); });
  });
}

TEST_CASE("a copy longer than one run of the walk keeps its order") {
  std::uint64_t next = 0;
  const Tensor matrix = generate(int32, {5000, 2}, [&] { return Word{next++}; });
  require_elements(permute(matrix, {1, 0}), {2, 5000}, [](const Indices& index) {
    return Word{static_cast<std::uint64_t>((2 * index[1]) + index[0])};
  });
}

}  // namespace
}  // namespace ulpscope::testing
