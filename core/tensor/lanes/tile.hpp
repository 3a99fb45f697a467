#pragma once

// The inner kernel of every product, convolution and sum, and the arithmetics that it runs on.

#include <array>
#include <concepts>
#include <cstddef>

#include "tensor/lanes/narrow_arithmetic.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

template <class A>
concept TileArithmetic = requires(A& arithmetic, Vector<typename A::Real> x) {
  { arithmetic.add(x, x) } -> std::same_as<Vector<typename A::Real>>;
  { arithmetic.multiply(x, x) } -> std::same_as<Vector<typename A::Real>>;
};

/// Eight sums of vectors and their operands fill the sixteen registers of most processors.
inline constexpr std::size_t tile_rows = 4;
inline constexpr std::size_t tile_vectors = 2;
template <class Real>
inline constexpr std::size_t tile_columns = tile_vectors * lane_count<Real>;

/// Adds `terms` products to each of a tile of sums. The order of a sum is part of its result, so
/// the lanes lie across the outputs and never along the sum.
///
/// It stays a function of its own because V8 optimises WebAssembly only between calls.
template <std::size_t Rows, TileArithmetic A, class Real = A::Real>
[[gnu::noinline]] void accumulate_tile(A& shared, std::size_t terms, const Real* lhs,
                                       const Real* rhs, Real* sums) {
  A arithmetic = shared;  // A copy cannot alias the arrays, so its fields stay in registers.
  std::array<Vector<Real>, Rows * tile_vectors> tile;
  std::memcpy(tile.data(), sums, sizeof tile);
  for (std::size_t term = 0; term < terms; ++term, lhs += Rows, rhs += tile_columns<Real>) {
#pragma unroll
    for (std::size_t i = 0; i < tile.size(); ++i) {
      const Vector<Real> left = splat(lhs[i / tile_vectors]);
      const Vector<Real> right = load(rhs + (i % tile_vectors * lane_count<Real>));
      tile[i] = arithmetic.add(tile[i], arithmetic.multiply(left, right));
    }
  }
  std::memcpy(sums, tile.data(), sizeof tile);
  shared = arithmetic;
}

/// binary32 or binary64 with no flags.
template <class LaneReal>
struct QuietNative {
  using Real = LaneReal;
  using V = Vector<Real>;

  explicit QuietNative(const Format& /*format*/) {}

  /// The magnitude up to which its results are right.
  [[nodiscard]] static Real reach() { return infinity<Real>; }
  [[nodiscard]] static V add(V x, V y) { return x + y; }
  [[nodiscard]] static V multiply(V x, V y) { return x * y; }
};

/// A narrow format with no flags, for sums that are known not to overflow. It loses the sign of a
/// zero product, which a sum that starts from +0 cannot show.
template <class LaneReal>
class QuietNarrow {
 public:
  using Real = LaneReal;
  using V = Vector<Real>;

  /// Whether rounding the lane's sum or product again gives what one rounding would. A product
  /// that the lane itself has to round must be so small that it becomes zero by either route.
  static bool suits(const Format& format) {
    constexpr Format lane = Traits<Real>::format;
    const int least = format.least_exponent();
    return holds<Real>(format) && lane.precision() > 2 * format.precision() &&
           lane.least_exponent() <= std::max(2 * least, least - (2 * format.precision()));
  }

  explicit QuietNarrow(const Format& format)
      : smallest_normal_{power_of_two<Real>(format.min_exponent())},
        lift_{Real{1.5} *
              power_of_two<Real>(Traits<Real>::format.precision() - format.precision())} {}

  [[nodiscard]] Real reach() const { return std::numeric_limits<Real>::max() / (2 * lift_); }

  [[nodiscard]] V add(V x, V y) const {
    // A sum below the normal range is exact, so its spacing needs no floor.
    const V sum = x + y;
    return round(sum, binade(sum));
  }

  [[nodiscard]] V multiply(V x, V y) const {
    const V product = x * y;
    return round(product, at_least(binade(product), splat(smallest_normal_)));
  }

 private:
  /// As `Rounder` does. The factor 1.5 keeps the sum in one binade for either sign of `x`.
  [[nodiscard]] V round(V x, V scale) const {
    const V lifted = scale * lift_;
    return (x + lifted) - lifted;
  }

  Real smallest_normal_;
  Real lift_;
};

/// `NarrowArithmetic` on binary32 lanes, two at a time.
class NarrowInHalves {
 public:
  using Real = float;
  using V = Vector<float>;

  NarrowInHalves(const Format& format, Flags raised) : wide_{format, raised} {}

  V add(V x, V y) { return join(wide_.add(low(x), low(y)), wide_.add(high(x), high(y))); }
  V multiply(V x, V y) {
    return join(wide_.multiply(low(x), low(y)), wide_.multiply(high(x), high(y)));
  }
  [[nodiscard]] Flags flags() const { return wide_.flags(); }

 private:
  using Wide = Vector<double>;

  static Wide low(V x) { return Wide{x[0], x[1]}; }
  static Wide high(V x) { return Wide{x[2], x[3]}; }
  static V join(Wide first, Wide second) {
    return __builtin_convertvector(__builtin_shufflevector(first, second, 0, 1, 2, 3), V);
  }

  NarrowArithmetic wide_;
};

}  // namespace ulpscope::lanes
