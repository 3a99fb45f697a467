#pragma once

// How a node takes a new element into an accumulator. It has either a `combiner`, which names one
// operation on one input, or a `body`, which takes all the accumulators and then all the elements.

#include <span>
#include <vector>

#include "ops/geometry.hpp"
#include "ops/region.hpp"

namespace ulpscope::ops {

/// These attributes, then `combiner`, `body` and `result`.
std::vector<AttributeSpec> with_reducer(std::vector<AttributeSpec> attributes);

/// Those that the body returns, or else the node's own.
ElementTypes accumulator_types(const Node& node);

/// The accumulators may be wider than the inputs, and the node has the type of one of them.
void check_reducer(const Check& check, std::span<const TensorType> inputs);

/// All of its methods convert their arguments to the accumulators' types first.
class Reducer {
 public:
  explicit Reducer(const Call& call);

  /// Reduces the last `axis_count` axes away, in row-major order from the scalars `initial`.
  [[nodiscard]] Tensors fold(Tensors terms, Tensors initial, Index axis_count) const;

  /// Takes update i into the element at `places[i]`, in order, unless that is `nowhere`.
  [[nodiscard]] Tensors scatter(Tensors targets, const Places& places, Tensors updates) const;

  /// Whether it makes no difference how often this initial value is taken in.
  [[nodiscard]] bool is_neutral(const Tensor& initial) const;

  [[nodiscard]] Tensors converted(Tensors values) const;

 private:
  [[nodiscard]] Tensors combine(Tensors accumulators, const Tensors& elements) const;
  [[nodiscard]] Tensor combine(const Tensor& accumulator, const Tensor& element) const;
  [[nodiscard]] Tensor sum(const Tensor& terms, const Tensor& initial, Index axis_count) const;
  [[nodiscard]] Tensor scatter_sums(const Tensor& target, const Places& places,
                                    const Tensor& updates) const;
  [[nodiscard]] bool is_idempotent() const;

  Arithmetic& arithmetic_;
  bool has_sum_rule_;
  /// Empty if there is a body.
  std::string_view combiner_;
  const Program* body_ = nullptr;
  ElementTypes types_;
};

}  // namespace ulpscope::ops
