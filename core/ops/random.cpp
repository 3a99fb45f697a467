// Random operators. Their draws depend on `seed` alone: an artifact's reader adds the node's place
// to it, and the writer takes that off again, so a rewrite may move the node.

#include <bit>

#include "ops/families.hpp"
#include "ops/rules.hpp"
#include "support/split_mix.hpp"
#include "tensor/movement.hpp"

namespace ulpscope::ops {
namespace {

/// 32 random bits over 2^32, rounded once. Rounding can make it 1, and raises no flag.
Tensor uniform(const Call& call) {
  const std::uint64_t key = split_mix(static_cast<std::uint64_t>(call.node.integer("seed")));
  TensorBuffer draws{formats::float64, call.shape()};
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const double fraction = static_cast<std::uint32_t>(split_mix(key + i)) * 0x1p-32;
    draws.set(i, Word{std::bit_cast<std::uint64_t>(fraction)});
  }
  return Arithmetic{}.cast(std::move(draws).finish(), call.element());
}

Shape bernoulli_shape(const Check& check) {
  require_scalar(check, 0, "probability");
  return declared_shape(check);
}

Tensor bernoulli_mask(const Call& call) {
  Arithmetic& arithmetic = call.arithmetic;
  const Tensor& probability = call.operand();
  const Tensor one = constant(probability, 1);
  // A draw that was rounded up to 1 must still be kept at a probability of 1.
  const Tensor is_certain = arithmetic.compare(probability, Comparison::greater_equal, one);
  const Tensor is_kept = arithmetic.compare(probability, Comparison::greater, uniform(call));
  return select(is_certain, one, select(is_kept, one, constant(probability, 0)));
}

}  // namespace

Operators random() {
  return {
      {.kind = "rand_uniform",
       .tag = "rand",
       .description = "Repeatable random numbers from 0 to 1",
       .attributes = {{"seed", AttributeType::seed}},
       .shape_rule = declared_shape,
       .kernel = uniform,
       .is_fixed = true},
      {.kind = "bernoulli_mask",
       .tag = "bern",
       .description = "Repeatable random ones and zeros, with a scalar probability of 1",
       .parents = {1},
       .attributes = {{"seed", AttributeType::seed}},
       .shape_rule = bernoulli_shape,
       .kernel = bernoulli_mask},
  };
}

}  // namespace ulpscope::ops
