#pragma once

// How a tensor's values sit in the range of its format.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "tensor/tensor.hpp"

namespace ulpscope {

struct RangeUse {
  /// Absent where nothing has been counted.
  std::optional<Format> format;
  /// Integers or NF4, where those are what the values round to. `format` then only holds them.
  std::optional<ElementType> levels;
  Index count = 0;
  /// Past the largest number, and stored as an infinity or a NaN.
  Index overflowed = 0;
  /// Past the largest number, and stored as that.
  Index saturated = 0;
  /// Not zero, and stored as zero for being too small.
  Index zeroed = 0;
  Index subnormal = 0;
  /// Magnitudes before rounding: the largest finite one, and the largest that became zero.
  double largest = 0;
  double largest_zeroed = 0;

  /// The format becomes that of whichever lost more.
  void add(const RangeUse& other);

  [[nodiscard]] ElementType element() const { return levels.value_or(*format); }
  [[nodiscard]] Index beyond() const { return overflowed + saturated; }
  /// The format's largest number.
  [[nodiscard]] double limit() const;
  /// How many times the largest value could double before it overflows. Negative if it has.
  [[nodiscard]] std::optional<double> headroom() const;
};

/// Gathers a `RangeUse` from runs of numbers that were rounded to one format.
class RangeCounter {
 public:
  explicit RangeCounter(const Format& format);

  void add(std::span<const double> exact, std::span<const double> rounded);
  /// With each number counted so many times.
  [[nodiscard]] RangeUse total(Index repeats = 1) const;

 private:
  void add(double size, double stored);
  bool try_in_lanes(std::span<const double> exact, std::span<const double> rounded);

  RangeUse use_;
  double limit_;
  double past_limit_;
  double least_normal_;
};

/// `rounded` is a float tensor, and `exact` is what it should have held.
RangeUse measure_range(const Tensor& exact, const Tensor& rounded);
/// The same for numbers that were rounded to `format`, and have been widened since.
RangeUse measure_range(const Tensor& exact, const Tensor& rounded, const Format& format);

/// Of a quantised operand. `elements` has no zero point in it.
RangeUse measure_elements(const Tensor& scaled, const Tensor& elements, const ElementType& type);

/// How many values have each binary exponent. Zeros, infinities and NaNs have none.
struct Histogram {
  /// `counts[i]` is of the values from 2^(first + i) up to the next power of two.
  int first = 0;
  std::vector<Index> counts;

  void add(const Histogram& other);
};

class ExponentCounter {
 public:
  void add(std::span<const double> values);
  [[nodiscard]] Histogram total() const;

 private:
  static constexpr Format lane_format = formats::float64;

  /// By exponent field. The last, that of infinities and NaNs, takes the zeros too.
  std::array<Index, std::size_t{1} << lane_format.exponent_bits> counts_{};
  /// The others that are in use.
  std::size_t first_ = counts_.size();
  std::size_t end_ = 0;
};

}  // namespace ulpscope
