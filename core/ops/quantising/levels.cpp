#include "ops/quantising/levels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tensor/lanes/vector.hpp"
#include "tensor/scalar_operation.hpp"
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

float float_at(const Tensor& x, Index element) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(x.at(element).low()));
}

using Floats = lanes::Vector<float>;

/// The function must be exact, so that no host can change its result. A NaN stays as it is.
template <class Function>
Tensor map_floats(const Tensor& x, const Tensor& other, Function function) {
  return map_blocks(std::array{x, other}, formats::float32, [&](const Block& block) {
    // Zeros fill the last vector.
    std::array<float, Block::capacity> values{};
    std::array<float, Block::capacity> others{};
    const std::size_t bytes = block.count * sizeof(float);
    std::memcpy(values.data(), block.operands[0], bytes);
    std::memcpy(others.data(), block.operands[1], bytes);
    for (std::size_t i = 0; i < block.count; i += lanes::lane_count<float>) {
      const Floats value = lanes::load(&values[i]);
      const Floats result = function(value, lanes::load(&others[i]));
      lanes::store(&values[i], lanes::is_nan(value) ? value : result);
    }
    std::memcpy(block.result, values.data(), bytes);
  });
}

/// 2^23 on the value's own side of zero. Adding it rounds the fraction away, under any rule.
Floats shift_for(Floats x) { return lanes::with_sign_of(lanes::splat(0x1p23F), x); }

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
  const Tensor shifts = map_floats(scaled, scaled, [](Floats x, Floats) { return shift_for(x); });
  lanes::Mask<float> clips{};
  const auto finish = [&, least = lanes::splat(low), greatest = lanes::splat(high)](Floats shifted,
                                                                                    Floats zero) {
    const Floats whole = shifted - shift_for(shifted) + zero;
    clips |= (whole < least) | (whole > greatest);
    return lanes::at_most(lanes::at_least(whole, least), greatest);
  };
  const Tensor integers = map_floats(arithmetic.add(scaled, shifts), zeros, finish);
  if (lanes::any(clips) && !quantisation.is_dynamic()) {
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
  lanes::Mask<float> is_inexact{};
  const Tensor levels = map_floats(scaled, scaled, [&](Floats x, Floats) {
    Floats level = lanes::splat(nf4_levels[0]);
    for (std::size_t i = 0; i < nf4_midpoints.size(); ++i) {
      level = x > nf4_midpoints[i] ? lanes::splat(nf4_levels[i + 1]) : level;
    }
    is_inexact |= level != x;
    return level;
  });
  arithmetic.raise(lanes::any(is_inexact) ? Flags::inexact : Flags::none);
  return arithmetic.as_one_step(scaled, levels, [=](Index element) {
    const float x = float_at(scaled, element);
    const auto above = std::lower_bound(nf4_levels.begin(), nf4_levels.end() - 1, x);
    const float below = *above <= x || above == nf4_levels.begin() ? *above : *std::prev(above);
    return rounding_step(x, x, float_at(levels, element), {below, *above}, formats::float32);
  });
}

}  // namespace ulpscope::ops
