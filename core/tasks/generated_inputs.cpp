#include "tasks/generated_inputs.hpp"

#include <bit>
#include <numbers>

#include "support/split_mix.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {
namespace {

Word word_of(double value) { return Word{std::bit_cast<std::uint64_t>(value)}; }

/// Strictly between 0 and 1.
Tensor uniform(const Shape& shape, std::uint64_t key) {
  TensorBuffer buffer{formats::float64, shape};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    buffer.set(i, word_of((static_cast<double>(split_mix(key + i) >> 12) + 0.5) * 0x1p-52));
  }
  return std::move(buffer).finish();
}

/// Box and Muller's transform, with correctly rounded functions and not the host's.
Tensor normal(const Shape& shape, std::uint64_t key) {
  Arithmetic arithmetic;
  const auto times = [&](double factor, const Tensor& x) {
    return arithmetic.multiply(Tensor::scalar(formats::float64, word_of(factor)), x);
  };
  const Tensor radius = arithmetic.square_root(times(-2, arithmetic.log(uniform(shape, key))));
  const Tensor angle = times(2 * std::numbers::pi, uniform(shape, split_mix(key)));
  return arithmetic.multiply(radius, arithmetic.evaluate(scalar::Function::cos, angle));
}

Tensor generate(const TensorType& type, std::uint64_t key) {
  if (type.element.is_float()) {
    return Arithmetic{}.cast(normal(type.shape, key), type.element);
  }
  TensorBuffer buffer{type.element, type.shape};
  for (std::size_t i = 0; i < buffer.size(); ++i) {
    buffer.set(i, constant_word(type.element, 1 + (split_mix(key + i) % 8)));
  }
  return std::move(buffer).finish();
}

}  // namespace

std::vector<Tensor> generate_inputs(const CheckedProgram& program, std::uint64_t seed) {
  std::vector<Tensor> arguments;
  for (const NodeId input : program->inputs) {
    const std::uint64_t key = split_mix(split_mix(seed) + arguments.size());
    arguments.push_back(generate(program->nodes[input].type, key));
  }
  return arguments;
}

}  // namespace ulpscope
