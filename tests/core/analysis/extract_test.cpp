#include <algorithm>
#include <array>

#include "analysis/extract/narrowing.hpp"
#include "engine/builder.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using formats::float32;

/// Chains of operators with random settings, each of which takes and gives three axes.
class RandomChain {
 public:
  explicit RandomChain(unsigned seed) : generator_{seed} {}

  extract::Part make(int length) {
    value_ = input({between(1, 3), between(2, 6), between(2, 6)});
    for (int step = 0; step < length; ++step) {
      (this->*steps[generator_() % steps.size()])();
    }
    return {std::move(builder_).finish({value_}).value(), arguments_};
  }

  Box box_in(const Shape& shape) {
    Box box;
    for (const Index extent : shape) {
      const Index start = between(0, extent - 1);
      box.push_back({start, between(0, 1) == 0 ? 1 : between(1, extent - start)});
    }
    return box;
  }

 private:
  Index between(Index least, Index most) {
    return least + static_cast<Index>(generator_() % static_cast<unsigned>(most - least + 1));
  }
  Shape shape() const { return builder_.shape_of(value_); }
  Tensor random(const Shape& of) {
    return float32s(of, random_floats(generator_, of.element_count()));
  }
  NodeId input(const Shape& of) {
    arguments_.push_back(random(of));
    return builder_.input({float32, of});
  }
  void reshape_to(const Shape& target) {
    value_ = builder_.add("reshape", {value_},
                          {{"in_shape", shape().extents()}, {"out_shape", target.extents()}});
  }

  void permutation() {
    Indices order = indices_below(3);
    std::ranges::shuffle(order, generator_);
    value_ = builder_.add("permute", {value_}, {{"perm", order}});
  }

  void regrouping() {
    Indices extents = shape().extents();
    std::swap(extents[between(0, 2)], extents[between(0, 2)]);
    reshape_to(Shape{extents});
  }

  void bias() {
    const Shape row{shape().back()};
    const NodeId stretched =
        builder_.add("broadcast_to", {builder_.constant(random(row))},
                     {{"from_shape", row.extents()}, {"to_shape", shape().extents()}});
    value_ = builder_.add("add", {value_, stretched});
  }

  /// The value has two readers, which want different pieces of it.
  void centring() {
    const Index axis = between(0, 2);
    const NodeId mean =
        builder_.add("reduce_mean", {value_}, {{"axes", Indices{axis}}, {"keepdim", false}});
    const NodeId stretched = builder_.add_typed(
        "ulpscope.broadcast", {mean}, {{"broadcast_dimensions", shape().other_axes({axis})}},
        {float32, shape()});
    value_ = builder_.add("sub", {value_, stretched});
  }

  void softmax() { value_ = builder_.add("softmax", {value_}, {{"axis", between(0, 2)}}); }

  void self_product() {
    const NodeId turned =
        builder_.add("transpose", {value_}, {{"axis1", Index{1}}, {"axis2", Index{2}}});
    value_ = builder_.add("matmul", {value_, turned});
  }

  void projection() { value_ = builder_.add("matmul", {value_, input({shape().back(), 4})}); }

  void dot() {
    value_ = builder_.add("ulpscope.dot", {value_, input({3, shape()[0], shape()[1]})},
                          {{"lhs_batching_dimensions", Indices{1}},
                           {"rhs_batching_dimensions", Indices{2}},
                           {"lhs_contracting_dimensions", Indices{0}},
                           {"rhs_contracting_dimensions", Indices{1}}});
  }

  void joining() {
    const Index axis = between(0, 2);
    const Index extent = shape()[axis];
    value_ = builder_.add("concat", {value_, input(shape())}, {{"axis", axis}});
    value_ = builder_.add("slice", {value_},
                          {{"axis", axis}, {"start", between(0, extent)}, {"length", extent}});
  }

  void thinning() {
    value_ = builder_.add("ulpscope.slice", {value_},
                          {{"start_indices", Indices{0, 0, between(0, shape()[2] - 1)}},
                           {"limit_indices", shape().extents()},
                           {"strides", Indices{1, 2, 1}}});
  }

  void convolution() {
    const Indices layout{0, 1, 2};
    value_ = builder_.add("ulpscope.convolution", {value_, input({3, shape()[1], 2})},
                          {{"input_dimensions", layout},
                           {"kernel_dimensions", layout},
                           {"output_dimensions", layout},
                           {"window_strides", Indices{between(1, 2)}},
                           {"padding_low", Indices{between(0, 3)}},
                           {"padding_high", Indices{between(2, 3)}},
                           {"lhs_dilation", Indices{between(1, 2)}},
                           {"rhs_dilation", Indices{between(1, 2)}},
                           {"reversed_dimensions", Indices{}},
                           {"feature_group_count", Index{1}},
                           {"batch_group_count", Index{1}}});
  }

  static constexpr std::array steps{
      &RandomChain::permutation, &RandomChain::regrouping, &RandomChain::bias,
      &RandomChain::centring,    &RandomChain::softmax,    &RandomChain::self_product,
      &RandomChain::projection,  &RandomChain::dot,        &RandomChain::joining,
      &RandomChain::thinning,    &RandomChain::convolution};

  std::mt19937 generator_;
  Diagnostics diagnostics_;
  Builder builder_{std::make_shared<const Origins>(1), diagnostics_};
  NodeId value_ = 0;
  std::vector<Tensor> arguments_;
};

/// Requires the piece to have the very words of the whole, and gives it.
extract::Narrowed checked_piece(const extract::Part& whole, const Box& wanted) {
  const extract::Narrowed piece = extract::narrow(whole, 0, wanted).value();
  const Tensor expected = interpret(whole.program, whole.arguments).value().outputs[0];
  CHECK(hull(piece.box, wanted) == piece.box);
  CHECK(interpret(piece.part.program, piece.part.arguments).value().outputs[0] ==
        crop(expected, piece.box));
  return piece;
}

TEST_CASE("a piece of a program gives the words that the whole gives there") {
  int smaller = 0;
  constexpr unsigned seeds = 400;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomChain chain{seed};
    const extract::Part whole = chain.make(1 + static_cast<int>(seed % 5));
    const Box wanted = chain.box_in(whole.program->nodes.back().type.shape);
    smaller +=
        static_cast<int>(checked_piece(whole, wanted).part.value_count() < whole.value_count());
  }
  CHECK(smaller > seeds * 3 / 4);
}

TEST_CASE("one element of stored layers needs only its window, and its own row of each weight") {
  std::mt19937 generator{1};
  const auto random = [&](const Shape& shape) {
    return float32s(shape, random_floats(generator, shape.element_count()));
  };
  const Tensor channel = vector_of(float32, {1, 2, 3, 4});
  Graph graph;
  const NodeId x = graph.input({float32, {5, 2, 9}});
  const NodeId filtered = graph.add("conv", {x}, {float32, {5, 4, 9}},
                                    {{"spatial_rank", Index{1}},
                                     {"kernel", Indices{3}},
                                     {"stride", Indices{1}},
                                     {"padding", Indices{1}},
                                     {"padding_after", Indices{1}},
                                     {"dilation", Indices{1}},
                                     {"groups", Index{1}},
                                     {"channel_axis", Index{1}},
                                     {"in_channels", Index{2}},
                                     {"out_channels", Index{4}}},
                                    {{"weight", {random({4, 2, 3})}}, {"bias", {random({4})}}});
  const NodeId normalised = graph.add("batch_norm_eval", {filtered}, {float32, {5, 4, 9}},
                                      {{"channel_axis", Index{1}}, {"channels", Index{4}}},
                                      {{"gamma", {random({4})}},
                                       {"beta", {random({4})}},
                                       {"mean", {random({4})}},
                                       {"var", {channel}},
                                       {"eps", {numbers(formats::float64, {}, {1e-5})}}});
  const NodeId layer = graph.add("linear", {normalised}, {float32, {5, 4, 7}}, {},
                                 {{"weight", {random({7, 9})}}, {"bias", {random({7})}}});
  const std::vector arguments{random({5, 2, 9})};

  const auto corner =
      checked_piece({graph.checked({normalised}), arguments}, {{3, 1}, {2, 1}, {0, 1}});
  CHECK(corner.part.arguments.at(0).shape() == Shape{1, 2, 2});
  CHECK(corner.part.value_count() == (2 * 2) + (2 * 3) + 1 + 5);
  const auto element = checked_piece({graph.checked({layer}), arguments}, {{3, 1}, {2, 1}, {6, 1}});
  CHECK(element.part.value_count() == (2 * 9) + (2 * 3) + 1 + 5 + 9 + 1);
}

}  // namespace
}  // namespace ulpscope::testing
