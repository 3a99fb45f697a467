#pragma once

// `add_block` for eight sums at once, in binary32 lanes. These hold the product of any two operands
// exactly, unless it is very large or very small.

#include <array>
#include <cstdint>

#include "tensor/lanes/rounder.hpp"
#include "tensor/matrix_unit.hpp"

namespace ulpscope::lanes {

/// The exponent given to a zero, an infinity and a NaN. With any other added it stays far below
/// that of a real product.
inline constexpr std::int16_t no_exponent = -8192;
/// Products with larger exponents are left to the exact code, and so are blocks with no larger one
/// than the least. Between them, no scale and no sum leaves the normal range.
inline constexpr int most_product_exponent = 90;
inline constexpr int least_block_exponent = -100;

inline constexpr std::size_t device_columns = 2 * lane_count<float>;

/// One line of the left operand and a band of the right, term by term.
struct DeviceTile {
  const float* lhs;
  const float* rhs;
  const std::int16_t* lhs_exponents;
  const std::int16_t* rhs_exponents;
  /// Whether a tree has had a subnormal operand, which is zero here.
  bool has_flushed;
};

/// What lanes have to say beside their sums.
struct LaneFindings {
  /// The sum may be wrong.
  Mask<float> undecided{};
  /// A step gave a zero or a subnormal number, from terms that were not all zero.
  Mask<float> tiny{};
  /// Something was cut or rounded, in any step or in a tiny one. Only a watchful run tells.
  Mask<float> lost{};
  Mask<float> lost_when_tiny{};
  Mask<float> overflow{};
};

template <MatrixUnit::Step Kind, bool Watches>
class LaneSteps {
 public:
  using V = Vector<float>;
  using Integers = Mask<float>;
  template <class T>
  using Halves = std::array<T, 2>;

  /// A fused step rounds to nearest only in a narrow accumulator, so others need no `Rounder`.
  explicit LaneSteps(const MatrixUnit& unit)
      : rounder_{Rounder<float>::suits(unit.accumulator) ? unit.accumulator : formats::float16},
        smallest_normal_{splat(power_of_two<float>(unit.accumulator.min_exponent()))},
        least_exponent_{Integers{} + unit.accumulator.min_exponent()},
        floor_{Integers{} + unit.exponent_floor.value_or(no_exponent)},
        aligned_bits_{Integers{} + unit.aligned_bits},
        kept_bits_{Integers{} - (1 << (fraction_bits - unit.truncated_bits.value_or(0)))},
        truncates_{unit.truncated_bits.has_value()} {}

  /// Adds the terms from `first` up to `last`, which are at most one block.
  [[gnu::always_inline]] void add(const DeviceTile& tile, std::size_t first, std::size_t last,
                                  Halves<V>& sums, Halves<LaneFindings>& findings) const {
    const Halves<Integers> exponents = largest_exponents(tile, first, last);
    Halves<Outcome> outcomes;
    if constexpr (Kind == MatrixUnit::Step::tree) {
      outcomes = {by_tree(tile, first, last, 0, sums[0]), by_tree(tile, first, last, 1, sums[1])};
    } else {
      Halves<Aligned> blocks{align(exponents[0], sums[0], findings[0]),
                             align(exponents[1], sums[1], findings[1])};
      for (std::size_t term = first; term < last; ++term) {
        const V left = splat(tile.lhs[term]);
        blocks[0].add(left, right_of(tile, term, 0));
        blocks[1].add(left, right_of(tile, term, 1));
      }
      outcomes = {finish(blocks[0], sums[0], findings[0]), finish(blocks[1], sums[1], findings[1])};
    }
#pragma unroll
    for (std::size_t half = 0; half < 2; ++half) {
      const auto [sum, lost] = outcomes[half];
      const Integers tiny = (magnitude(sum) < smallest_normal_) & is_real(exponents[half]);
      findings[half].tiny |= tiny;
      if constexpr (Watches) {
        findings[half].lost |= lost & is_finite(sum);
        findings[half].lost_when_tiny |= lost & tiny;
      }
      sums[half] = sum;
    }
  }

 private:
  static constexpr int fraction_bits = formats::float32.fraction_bits;
  static constexpr int bias = formats::float32.bias;

  struct Outcome {
    V sum;
    Integers lost;
  };

  /// A sum of terms in units of the last place that is kept. It can take 33 bits, and so has two
  /// parts. The first starts so high that it takes only multiples of 2^11.
  struct Aligned {
    static constexpr float offset = 0x1.8p34F;

    Integers exponent;
    V scale;
    V high = splat(offset);
    V low{};
    Integers lost{};

    void add(V x, V y) {
      const V term = x * y * scale;
      const V kept = __builtin_elementwise_trunc(term);
      const V raised = high + kept;
      low += kept - (raised - high);
      high = raised;
      if constexpr (Watches) {
        lost |= (kept != term) | ((term == 0) & (x != 0) & (y != 0));
      }
    }
  };

  static V right_of(const DeviceTile& tile, std::size_t term, std::size_t half) {
    return load(tile.rhs + (term * device_columns) + (half * lane_count<float>));
  }

  static Integers larger(Integers x, Integers y) { return __builtin_elementwise_max(x, y); }
  static Integers is_real(Integers exponent) { return exponent > no_exponent / 2; }
  static V power(Integers exponent) { return from_bits<float>((exponent + bias) << fraction_bits); }

  static Halves<Integers> largest_exponents(const DeviceTile& tile, std::size_t first,
                                            std::size_t last) {
    using Shorts = std::int16_t __attribute__((vector_size(16)));
    Shorts largest = Shorts{} + no_exponent;
    for (std::size_t term = first; term < last; ++term) {
      Shorts right;
      std::memcpy(&right, tile.rhs_exponents + (term * device_columns), sizeof right);
      largest = __builtin_elementwise_max(largest, right + tile.lhs_exponents[term]);
    }
    return {
        __builtin_convertvector(__builtin_shufflevector(largest, largest, 0, 1, 2, 3), Integers),
        __builtin_convertvector(__builtin_shufflevector(largest, largest, 4, 5, 6, 7), Integers)};
  }

  [[nodiscard]] Integers exponent_of(V sum) const {
    const Integers own = larger((bits_of(magnitude(sum)) >> fraction_bits) - bias, least_exponent_);
    return (sum != 0) & is_finite(sum) ? own : Integers{} + no_exponent;
  }

  static Integers within_reach(Integers exponent, LaneFindings& findings) {
    findings.undecided |= is_real(exponent) & (exponent < least_block_exponent);
    return larger(exponent, Integers{} + least_block_exponent);
  }

  [[nodiscard]] Aligned align(Integers exponent, V addend, LaneFindings& findings) const {
    if constexpr (Kind == MatrixUnit::Step::fused) {
      exponent = larger(exponent, exponent_of(addend));
      exponent = is_real(exponent) ? larger(exponent, floor_) : exponent;
    }
    exponent = within_reach(exponent, findings);
    return {exponent, power(aligned_bits_ - exponent)};
  }

  Outcome finish(Aligned block, V addend, LaneFindings& findings) const {
    if constexpr (Kind == MatrixUnit::Step::late) {
      return finish_late(block, addend, findings);
    }
    block.add(addend, splat(1.0F));
    const V high = block.high - Aligned::offset;
    const V near = high + block.low;
    const V error = block.low - (near - high);
    const Integers is_rounded = error != 0;
    // Adding a mask takes one step toward zero, where the nearest number lay beyond the sum.
    const Integers cut = bits_of(near) + (is_rounded & ((bits_of(near) ^ bits_of(error)) < 0));
    const V unit = power(block.exponent - aligned_bits_);
    V sum = from_bits<float>(cut & kept_bits_) * unit;
    if (!truncates_) {
      const V to_odd = from_bits<float>(cut | (is_rounded & 1)) * unit;
      const V size = rounder_.nearest_size(magnitude(to_odd));
      const Integers overflows = (size > rounder_.largest()) & is_finite(high);
      findings.overflow |= overflows & ~findings.undecided;
      sum = with_sign_of(overflows ? splat(infinity<float>) : size, to_odd);
    }
    return {is_finite(high) ? sum : high, block.lost | is_rounded | (sum != near * unit)};
  }

  Outcome finish_late(const Aligned& block, V addend, LaneFindings& findings) const {
    using Doubles = double __attribute__((vector_size(32)));
    // The products keep so many more bits than the addend.
    constexpr int extra_bits = 7;
    constexpr int negligible = -60;
    const Integers top = larger(block.exponent, within_reach(exponent_of(addend), findings));
    const V shift = power(larger(block.exponent - top + extra_bits, Integers{} + negligible));
    const V high = block.high - Aligned::offset;
    const Doubles products = __builtin_convertvector(high * shift, Doubles) +
                             __builtin_convertvector(block.low * shift, Doubles);
    const Doubles own = __builtin_convertvector(addend, Doubles) *
                        __builtin_convertvector(power(aligned_bits_ - top), Doubles);
    const Doubles total = __builtin_elementwise_floor(products) +
                          (__builtin_elementwise_floor(own) * (1 << extra_bits));
    const V rounded = __builtin_convertvector(total, V);
    const auto moved = (__builtin_elementwise_floor(products) != products) |
                       (__builtin_elementwise_floor(own) != own) |
                       (__builtin_convertvector(rounded, Doubles) != total);
    const V sum = rounded * power(top - aligned_bits_) / (1 << extra_bits);
    return {is_finite(high + addend) ? sum : high + addend,
            block.lost | __builtin_convertvector(moved, Integers)};
  }

  [[nodiscard]] Outcome by_tree(const DeviceTile& tile, std::size_t first, std::size_t last,
                                std::size_t half, V addend) const {
    Integers lost = Integers{} - int{tile.has_flushed};
    const auto flushed = [&](V x) {
      const Integers is_small = magnitude(x) < smallest_normal_;
      lost |= is_small & (x != 0);
      return from_bits<float>(bits_of(x) & ~(is_small & INT32_MAX));
    };
    const auto product = [&](std::size_t term) {
      if (term >= last) {
        return V{};
      }
      const V left = splat(tile.lhs[term]);
      const V right = right_of(tile, term, half);
      lost |= (magnitude(left * right) <= smallest_normal_) & (left != 0) & (right != 0);
      return flushed(left * right);
    };
    const auto sum_of = [&](V x, V y) {
      lost |= sum_error(x, y, x + y) != 0;
      return flushed(x + y);
    };
    const V front = sum_of(product(first), product(first + 1));
    const V back = sum_of(product(first + 2), product(first + 3));
    const V sum = sum_of(addend, sum_of(front, back));
    return {sum, lost};
  }

  Rounder<float> rounder_;
  V smallest_normal_;
  Integers least_exponent_;
  Integers floor_;
  Integers aligned_bits_;
  Integers kept_bits_;
  bool truncates_;
};

}  // namespace ulpscope::lanes
