#include "ops/quantising/levels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tensor/scalar_operation.hpp"
#include "tensor/storage.hpp"
#include "tensor/views.hpp"

namespace ulpscope::ops {
namespace {

/// QLoRA's table, as bitsandbytes has it.
constexpr std::array<float, 16> nf4_levels{-1.0F,
                                           -0.6961928009986877F,
                                           -0.5250730514526367F,
                                           -0.39491748809814453F,
                                           -0.28444138169288635F,
                                           -0.18477343022823334F,
                                           -0.09105003625154495F,
                                           0.0F,
                                           0.07958029955625534F,
                                           0.16093020141124725F,
                                           0.24611230194568634F,
                                           0.33791524171829224F,
                                           0.44070982933044434F,
                                           0.5626170039176941F,
                                           0.7229568362236023F,
                                           1.0F};

constexpr auto nf4_midpoints = [] {
  std::array<float, nf4_levels.size() - 1> midpoints{};
  for (std::size_t i = 0; i < midpoints.size(); ++i) {
    midpoints[i] = (nf4_levels[i] + nf4_levels[i + 1]) / 2;
  }
  return midpoints;
}();

/// From here to twice this, float32's numbers are the whole numbers.
constexpr float whole_numbers_start = 0x1p23F;

float float_at(const Tensor& x, Index element) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(x.at(element).low()));
}

/// The function must be exact, so that no host can change its result. A NaN stays as it is.
template <class Function>
Tensor map_floats(const Tensor& x, const Tensor& other, Function function) {
  return map_blocks(std::array{x, other}, formats::float32, [&](const Block& block) {
    for (std::size_t i = 0; i < block.count; ++i) {
      const auto value = std::bit_cast<float>(load_small_word<4>(block.operands[0], i));
      const auto second = std::bit_cast<float>(load_small_word<4>(block.operands[1], i));
      const float result = std::isnan(value) ? value : function(value, second);
      std::memcpy(block.result + (i * sizeof result), &result, sizeof result);
    }
  });
}

/// `exact` lies between the two neighbours, or beyond the one that it is clipped to.
ScalarStep rounding_step(float scaled, double exact, float result, std::array<float, 2> neighbours,
                         const ElementType& type) {
  const auto word_of = [&](float value) {
    const Word word{std::bit_cast<std::uint32_t>(value)};
    return cast_exactly(formats::float32, type, word, Rounding::nearest_even).word;
  };
  const Element operand{formats::float32, Word{std::bit_cast<std::uint32_t>(scaled)}};
  if (std::isnan(scaled)) {
    return {.operation = "round", .operands = {operand}, .result = operand};
  }
  const bool is_clipped = neighbours[0] == neighbours[1] && exact != result;
  return {.operation = is_clipped ? "clip" : "round",
          .operands = {operand},
          .result = {type, word_of(result)},
          .flags = exact == result ? Flags::none : Flags::inexact,
          .precise = Element{formats::float64, Word{std::bit_cast<std::uint64_t>(exact)}},
          .neighbours = std::array{word_of(neighbours[0]), word_of(neighbours[1])}};
}

}  // namespace

Tensor float32_scalar(float value) {
  return Tensor::scalar(formats::float32, Word{std::bit_cast<std::uint32_t>(value)});
}

std::pair<float, float> integer_range(const Quantisation& quantisation) {
  const auto half = static_cast<float>(1 << (quantisation.element.width() - 1));
  if (quantisation.has_zero_point()) {
    return {0, (2 * half) - 1};
  }
  // The MX specification lets the lowest integer go unused, which keeps the rounding unbiased.
  return {quantisation.is_mx() ? 1 - half : -half, half - 1};
}

Tensor round_to_integers(Arithmetic& arithmetic, const Tensor& scaled,
                         const std::optional<Tensor>& zero_points,
                         const Quantisation& quantisation) {
  const auto [low, high] = integer_range(quantisation);
  const Tensor zeros = zero_points.value_or(float32_scalar(0));
  // Adding 2^23 on the value's own side of zero rounds its fraction away, under any rule.
  const Tensor shifts = map_floats(
      scaled, scaled, [](float x, float) { return std::copysign(whole_numbers_start, x); });
  bool clips = false;
  const Tensor integers =
      map_floats(arithmetic.add(scaled, shifts), zeros, [&](float shifted, float zero) {
        const float whole = shifted - std::copysign(whole_numbers_start, shifted) + zero;
        clips |= whole < low || whole > high;
        return std::min(std::max(whole, low), high);
      });
  if (clips && !quantisation.is_dynamic()) {
    arithmetic.raise(Flags::overflow | Flags::inexact);
  }
  return arithmetic.as_one_step(scaled, integers, [=, type = quantisation.element](Index element) {
    const float x = float_at(scaled, element);
    const float zero = float_at(broadcast(zeros, scaled.shape()), element);
    ScalarStep step = rounding_step(
        x, double{x} + zero, float_at(integers, element),
        {std::clamp(std::floor(x) + zero, low, high), std::clamp(std::ceil(x) + zero, low, high)},
        type);
    if (zero_points) {
      step.operands.push_back({formats::float32, float32_scalar(zero).at(0)});
    }
    return step;
  });
}

Tensor round_to_nf4(Arithmetic& arithmetic, const Tensor& scaled) {
  bool is_inexact = false;
  const Tensor levels = map_floats(scaled, scaled, [&](float x, float) {
    std::size_t level = 0;
    for (std::size_t step = nf4_levels.size() / 2; step > 0; step /= 2) {
      level += step * static_cast<std::size_t>(x > nf4_midpoints[level + step - 1]);
    }
    is_inexact |= nf4_levels[level] != x;
    return nf4_levels[level];
  });
  arithmetic.raise(is_inexact ? Flags::inexact : Flags::none);
  return arithmetic.as_one_step(scaled, levels, [=](Index element) {
    const float x = float_at(scaled, element);
    const auto above = std::lower_bound(nf4_levels.begin(), nf4_levels.end() - 1, x);
    const float below = *above <= x || above == nf4_levels.begin() ? *above : *std::prev(above);
    return rounding_step(x, x, float_at(levels, element), {below, *above}, formats::float32);
  });
}

}  // namespace ulpscope::ops
