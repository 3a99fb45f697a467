#include "codecs/tokens/stand_ins.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/split_mix.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope::tokens {
namespace {

Tensor zeros_and_ones(const TensorType& type, std::uint64_t key) {
  TensorBuffer words{type.element, type.shape};
  const std::uint64_t start = split_mix(key);
  for (std::size_t i = 0; i < words.size(); ++i) {
    words.set(i, Word{split_mix(start + i) >> 63});
  }
  return std::move(words).finish();
}

}  // namespace

Tensor stand_in(const TensorType& type, std::uint64_t key) {
  const Shape& shape = type.shape;
  const bool is_vector = std::ranges::count_if(shape, [](Index extent) { return extent > 1; }) <= 1;
  const bool is_quantised = type.element.is_integer() && type.element.width() <= 8 && !is_vector;
  if (is_quantised || type.element.is_bool()) {
    return zeros_and_ones(type, key);
  }
  if (!type.element.is_float() || shape.element_count() == 0) {
    return Tensor::splat(type.element, shape, Word{shape.rank() == 0 ? 1U : 0U});
  }
  // The outputs lie along the first axis or the last, and each sums over the rest.
  const Index terms = is_vector ? 1 : shape.element_count() / std::max(shape[0], shape.back());
  const double high = is_vector ? 1 : std::sqrt(3 / static_cast<double>(terms));
  const double low = is_vector ? 0.5 : -high;

  TensorBuffer values{formats::float32, shape};
  const std::uint64_t start = split_mix(key);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double fraction = static_cast<double>(split_mix(start + i) >> 40) * 0x1p-24;
    const auto value = static_cast<float>(low + (fraction * (high - low)));
    std::memcpy(values.data() + (i * sizeof value), &value, sizeof value);
  }
  return Arithmetic{}.cast(std::move(values).finish(), type.element);
}

}  // namespace ulpscope::tokens
