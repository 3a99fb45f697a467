#include "tensor/devices/block_sum.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "number/cast.hpp"

namespace ulpscope {
namespace {

using Pairs = std::span<const FactorPair>;

constexpr double endless = std::numeric_limits<double>::infinity();
/// No sum in float32 is so large, whichever way it is rounded.
constexpr double float32_end = 0x1p128;

/// Subnormal numbers count as the least normal one. `x` is finite, and not zero.
int exponent_in(const Format& format, double x) {
  return std::max(std::ilogb(x), format.min_exponent());
}

double chop(double x, int place) { return std::ldexp(std::trunc(std::ldexp(x, -place)), place); }
double down(double x, int place) { return std::ldexp(std::floor(std::ldexp(x, -place)), place); }

/// A product is not normalised, so that of 1.5 and 1.5 has the exponent 0.
std::optional<int> largest_exponent(const MatrixUnit& unit, Pairs pairs) {
  std::optional<int> largest;
  for (const auto& [lhs, rhs] : pairs) {
    if (lhs != 0 && rhs != 0) {
      const int exponent = exponent_in(unit.operands, lhs) + exponent_in(unit.operands, rhs);
      largest = std::max(largest.value_or(exponent), exponent);
    }
  }
  return largest;
}

double chopped_sum(Pairs pairs, int place) {
  double sum = 0;
  for (const FactorPair& pair : pairs) {
    sum += chop(pair.product(), place);
  }
  return sum;
}

/// Unlike IEEE 754's, the unit's rounding toward zero overflows to an infinity.
double rounded_by(const MatrixUnit& unit, double sum) {
  if (std::abs(sum) >= float32_end) {
    return std::copysign(endless, sum);
  }
  const Format format = rounded_format(unit);
  const Rounding rounding = unit.truncated_bits ? Rounding::toward_zero : Rounding::nearest_even;
  const Word exact{std::bit_cast<std::uint64_t>(sum)};
  return scalar::to_double(format, scalar::cast(formats::float64, format, exact, rounding).word);
}

BlockSum fused_step(const MatrixUnit& unit, Pairs pairs, double addend) {
  std::optional<int> exponent = largest_exponent(unit, pairs);
  if (addend != 0) {
    exponent = std::max(exponent, std::optional{exponent_in(unit.accumulator, addend)});
  }
  if (!exponent) {
    return {0};
  }
  const int place = *std::max(exponent, unit.exponent_floor) - unit.aligned_bits;
  const double sum = chopped_sum(pairs, place) + chop(addend, place);
  return {.result = rounded_by(unit, sum), .alignment = Alignment{place, place, sum}};
}

BlockSum late_step(const MatrixUnit& unit, Pairs pairs, double addend) {
  constexpr int bits_of_products = 31;
  const std::optional<int> exponent = largest_exponent(unit, pairs);
  if (!exponent) {
    return {addend + 0};
  }
  const int place = *exponent - unit.aligned_bits;
  const int top = std::max(*exponent, addend != 0 ? exponent_in(unit.accumulator, addend)
                                                  : unit.accumulator.min_exponent());
  const int addend_place = top - unit.aligned_bits;
  const double sum =
      down(chopped_sum(pairs, place), top - bits_of_products) + down(addend, addend_place);
  return {.result = rounded_by(unit, sum), .alignment = Alignment{place, addend_place, sum}};
}

BlockSum tree_step(const MatrixUnit& unit, Pairs pairs, double addend) {
  const auto flushed = [](const Format& format, double x) {
    const bool is_subnormal = std::abs(x) < std::ldexp(1.0, format.min_exponent());
    return static_cast<float>(is_subnormal ? std::copysign(0.0, x) : x);
  };
  const auto add = [&](float x, float y) { return flushed(unit.accumulator, x + y); };
  std::array<float, 4> products{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    products[i] = flushed(unit.accumulator, flushed(unit.operands, pairs[i].lhs) *
                                                flushed(unit.operands, pairs[i].rhs));
  }
  return {add(static_cast<float>(addend),
              add(add(products[0], products[1]), add(products[2], products[3])))};
}

/// The sum of the terms that are infinite or NaN, or 0 if there are none.
double special_sum(const MatrixUnit& unit, Pairs pairs, double addend) {
  const double least = unit.step == MatrixUnit::Step::late ? float32_end : endless;
  double sum = std::isfinite(addend) ? 0 : addend;
  for (const FactorPair& pair : pairs) {
    sum += std::abs(pair.product()) < least ? 0 : pair.product() * endless;
  }
  return sum;
}

BlockSum take_step(const MatrixUnit& unit, Pairs pairs, double addend) {
  if (unit.step == MatrixUnit::Step::tree) {
    return tree_step(unit, pairs, addend);
  }
  if (const double special = special_sum(unit, pairs, addend); special != 0) {
    return {special};
  }
  return unit.step == MatrixUnit::Step::late ? late_step(unit, pairs, addend)
                                             : fused_step(unit, pairs, addend);
}

/// The sum is held as parts that do not overlap, the least first (Shewchuk 1997).
double loss_of(double result, Pairs pairs, double addend) {
  std::vector<double> parts{result};
  const auto subtract = [&](double term) {
    double sum = -term;
    for (double& part : parts) {
      const double before = std::exchange(sum, sum + part);
      const double taken = sum - before;
      part = (before - (sum - taken)) + (part - taken);
    }
    parts.push_back(sum);
    std::erase(parts, 0.0);
  };
  subtract(addend);
  for (const FactorPair& pair : pairs) {
    subtract(pair.product());
  }
  const double rest = std::ranges::fold_left(parts, 0.0, std::plus{});
  return rest != 0 || parts.empty() ? rest : parts.back();
}

}  // namespace

Format rounded_format(const MatrixUnit& unit) {
  Format format = unit.accumulator;
  format.fraction_bits = unit.truncated_bits.value_or(format.fraction_bits);
  return format;
}

BlockSum add_block(const MatrixUnit& unit, Pairs pairs, double addend) {
  BlockSum block = take_step(unit, pairs, addend);
  const auto any_input = [&](auto is_so) {
    return is_so(addend) || std::ranges::any_of(pairs, [&](const FactorPair& pair) {
             return is_so(pair.lhs) || is_so(pair.rhs);
           });
  };
  if (std::isnan(block.result)) {
    block.flags = any_input([](double x) { return std::isnan(x); }) ? Flags::none : Flags::invalid;
  } else if (std::isinf(block.result)) {
    block.flags = any_input([](double x) { return std::isinf(x); })
                      ? Flags::none
                      : Flags::overflow | Flags::inexact;
  } else if (block.loss = loss_of(block.result, pairs, addend); block.loss != 0) {
    const bool is_tiny = std::abs(block.result) < std::ldexp(1.0, unit.accumulator.min_exponent());
    block.flags = is_tiny ? Flags::inexact | Flags::underflow : Flags::inexact;
  }
  return block;
}

}  // namespace ulpscope
