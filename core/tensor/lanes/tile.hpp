#pragma once

// The inner kernel of every product, convolution and sum.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tensor/lanes/register.hpp"
#include "tensor/lanes/risks.hpp"
#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

template <class A>
concept TileArithmetic = requires(A& arithmetic, Vector<typename A::Real> x) {
  { arithmetic.add(x, x) } -> std::same_as<Vector<typename A::Real>>;
  { arithmetic.multiply(x, x) } -> std::same_as<Vector<typename A::Real>>;
};

/// Eight registers of sums and their operands fill the sixteen that most processors have.
inline constexpr std::size_t tile_rows = 4;
inline constexpr std::size_t tile_vectors = 2 * register_bytes / sizeof(Vector<float>);
template <class Real>
inline constexpr std::size_t tile_columns = tile_vectors * lane_count<Real>;

/// A few sums, and a band of each operand's terms for them.
template <class Real, std::size_t Rows>
struct Tile {
  static constexpr std::size_t size = Rows * tile_columns<Real>;

  std::size_t terms;
  const Real* lhs;
  const Real* rhs;
  std::span<Real, size> sums;
  /// Where `rhs` is not packed: how far from it each term lies.
  const std::ptrdiff_t* places = nullptr;
};

enum class Packing : std::uint8_t { packed, in_place };

/// Adds the products to the sums. The order of a sum is part of its result, so the lanes lie across
/// the outputs and never along the sum.
///
/// It stays a function of its own because V8 optimises WebAssembly only between calls.
template <Packing Right = Packing::packed, TileArithmetic A, class Real, std::size_t Rows>
[[gnu::noinline]] void accumulate(A& shared, const Tile<Real, Rows>& tile) {
  A arithmetic = shared;  // A copy cannot alias the arrays, so its fields stay in registers.
  const auto [terms, lhs, rhs, stored, places] = tile;
  // An arithmetic that takes whole registers gets them. Any other takes the columns in turns.
  constexpr bool is_wide = requires(Register<Real> x) { arithmetic.add(x, x); };
  using V = std::conditional_t<is_wide, Register<Real>, Vector<Real>>;
  constexpr std::size_t width = sizeof(V) / sizeof(Real);
  constexpr std::size_t columns = tile_columns<Real>;
  for (std::size_t first = 0; first < columns; first += 2 * width) {
    const auto home_of = [&](std::size_t sum) {
      return &stored[(sum / 2 * columns) + first + (sum % 2 * width)];
    };
    std::array<V, 2 * Rows> sums;
#pragma unroll
    for (std::size_t i = 0; i < sums.size(); ++i) {
      std::memcpy(&sums[i], home_of(i), sizeof(V));
    }
    // With pointers that move, WebAssembly needs no address but a constant from each.
    const Real* column = lhs;
    const Real* packed = rhs + first;
    for (std::size_t term = 0; term < terms; ++term, column += Rows, packed += columns) {
      const Real* const line = Right == Packing::packed ? packed : rhs + first + places[term];
#pragma unroll
      for (std::size_t i = 0; i < sums.size(); ++i) {
        const V left = column[i / 2] - V{};
        V right;
        std::memcpy(&right, line + (i % 2 * width), sizeof right);
        sums[i] = arithmetic.add(sums[i], arithmetic.multiply(left, right));
      }
    }
#pragma unroll
    for (std::size_t i = 0; i < sums.size(); ++i) {
      std::memcpy(home_of(i), &sums[i], sizeof(V));
    }
  }
  shared = arithmetic;
}

/// The same, but the sums are put back as they were unless `is_right()` says otherwise.
template <TileArithmetic A, class Real, std::size_t Rows, class IsRight>
bool try_to_accumulate(A& arithmetic, const Tile<Real, Rows>& tile, IsRight is_right) {
  std::array<Real, Tile<Real, Rows>::size> before;
  std::ranges::copy(tile.sums, before.begin());
  accumulate(arithmetic, tile);
  if (is_right()) {
    return true;
  }
  std::ranges::copy(before, tile.sums.begin());
  return false;
}

template <class Real, std::size_t Rows>
bool has_nan(const Tile<Real, Rows>& tile) {
  return std::ranges::any_of(tile.sums, [](Real sum) { return std::isnan(sum); });
}

}  // namespace ulpscope::lanes
