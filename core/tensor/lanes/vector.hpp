#pragma once

// 128-bit vectors of binary32 or binary64. The compiler's vector types give one source for
// WebAssembly SIMD and for the host.
//
// A class whose copy is to stay in registers holds its constants as whole vectors. The compiler
// reads a scalar member together with its neighbours, which keeps them all in memory.

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "number/format.hpp"

namespace ulpscope::lanes {

template <class Real>
struct Traits;

template <>
struct Traits<float> {
  using Bits = std::int32_t;
  using Vector = float __attribute__((vector_size(16)));
  static constexpr Format format = formats::float32;
};

template <>
struct Traits<double> {
  using Bits = std::int64_t;
  using Vector = double __attribute__((vector_size(16)));
  static constexpr Format format = formats::float64;
};

template <class Real>
using Vector = Traits<Real>::Vector;

/// Integer lanes: the bits of a vector, or what a comparison gives, all ones where it holds.
template <class Real>
using Mask = decltype(Vector<Real>{} < Vector<Real>{});

template <class Real>
inline constexpr std::size_t lane_count = sizeof(Vector<Real>) / sizeof(Real);

template <class Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

template <class Real>
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

template <class V>
concept AnyVector = std::same_as<V, Vector<float>> || std::same_as<V, Vector<double>>;

template <AnyVector V>
using RealOf = std::conditional_t<std::same_as<V, Vector<float>>, float, double>;

/// The least multiple of `step` that is not below `count`.
constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

template <class Real>
Vector<Real> splat(Real value) {
  // Subtracting +0, unlike adding it, keeps the sign of a zero.
  return value - Vector<Real>{};
}

template <class Real>
Vector<Real> load(const Real* values) {
  Vector<Real> vector;
  std::memcpy(&vector, values, sizeof vector);
  return vector;
}

template <class Real>
void store(Real* values, Vector<Real> vector) {
  std::memcpy(values, &vector, sizeof vector);
}

template <AnyVector V>
Mask<RealOf<V>> bits_of(V vector) {
  return std::bit_cast<Mask<RealOf<V>>>(vector);
}

template <class Real>
Vector<Real> from_bits(Mask<Real> bits) {
  return std::bit_cast<Vector<Real>>(bits);
}

template <class AnyMask>
bool any(AnyMask mask) {
#ifdef __wasm_simd128__
  // The compiler does not find this instruction by itself.
  using Bytes = signed char __attribute__((vector_size(16)));
  return __builtin_wasm_any_true_v128(std::bit_cast<Bytes>(mask));
#else
  return __builtin_reduce_or(mask) != 0;
#endif
}

template <AnyVector V>
RealOf<V> greatest_lane(V x) {
  RealOf<V> greatest = x[0];
  for (std::size_t lane = 1; lane < lane_count<RealOf<V>>; ++lane) {
    greatest = std::max<RealOf<V>>(greatest, x[lane]);
  }
  return greatest;
}

template <AnyVector V>
V magnitude(V x) {
  return __builtin_elementwise_abs(x);
}

template <AnyVector V>
V with_sign_of(V x, V sign) {
  return __builtin_elementwise_copysign(x, sign);
}

template <AnyVector V>
auto is_finite(V x) {
  return magnitude(x) < infinity<RealOf<V>>;
}

template <AnyVector V>
auto is_nan(V x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// The power of two at or below |x|. It is 0 for a subnormal, and infinite for a NaN.
template <AnyVector V>
V binade(V x) {
  return from_bits<RealOf<V>>(bits_of(x) & bits_of(splat(infinity<RealOf<V>>)));
}

/// Both give `x` if either is a NaN, which is what a single instruction does on every target.
template <AnyVector V>
V at_least(V x, V floor) {
  return x < floor ? floor : x;
}

template <AnyVector V>
V at_most(V x, V ceiling) {
  return ceiling < x ? ceiling : x;
}

/// Knuth's TwoSum: what rounding took from `sum`, which is `x + y`.
template <AnyVector V>
V sum_error(V x, V y, V sum) {
  const V y_part = sum - x;
  return (x - (sum - y_part)) + (y - y_part);
}

/// `x + y`, rounded to odd, which a later rounding to fewer digits cannot tell from the exact sum.
inline Vector<double> sum_to_odd(Vector<double> x, Vector<double> y) {
  const Vector<double> sum = x + y;
  const Vector<double> error = sum_error(x, y, sum);
  const Mask<double> bits = bits_of(sum);
  const Mask<double> truncated = (bits ^ bits_of(error)) < 0 ? bits - 1 : bits;
  return magnitude(error) > 0 ? from_bits<double>(truncated | 1) : sum;
}

/// Whether a `Real` holds every number of the format, with its normal numbers normal.
template <class Real>
constexpr bool holds(const Format& format) {
  constexpr Format lane = Traits<Real>::format;
  return format.precision() <= lane.precision() && format.min_exponent() >= lane.min_exponent() &&
         format.max_exponent() <= lane.max_exponent();
}

/// Whether a binary64 product of the format's numbers is exact, and a binary64 sum, quotient or
/// root lands on one of its numbers or midpoints only where that cannot change its rounding
/// (Figueroa 1995, Roux 2014). Rounding the hardware's result again then gives the right word.
constexpr bool is_narrow(const Format& format) {
  return format.precision() <= 25 && format.least_exponent() >= -511 &&
         format.max_exponent() <= 510;
}

template <class Real>
Real power_of_two(int exponent) {
  return std::ldexp(Real{1}, exponent);
}

/// Whether the format's words are the lane's own.
template <class Real>
constexpr bool is_native(const Format& format) {
  return format == Traits<Real>::format;
}

}  // namespace ulpscope::lanes
