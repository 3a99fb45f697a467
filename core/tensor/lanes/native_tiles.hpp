#pragma once

#include "tensor/lanes/native_arithmetic.hpp"
#include "tensor/lanes/tile.hpp"

namespace ulpscope::lanes {

/// Runs tiles of binary32 or binary64. Flags are sticky, and following them all costs ten times the
/// arithmetic, so each tile looks only for those that it may be the first to raise.
template <class LaneReal>
class NativeTiles {
 public:
  using Real = LaneReal;

  explicit NativeTiles(const Format& format) : checked_{format} {}

  template <std::size_t Rows>
  void run(const Tile<Real, Rows>& tile, const Risks& risks, Flags& flags) const {
    const Flags open = without(risks.flags, flags);
    Quiet quiet;
    if (open == Flags::none) {
      accumulate(quiet, tile);
      return;
    }
    // An invalid operation leaves a NaN behind.
    if (open == Flags::invalid && try_to_accumulate(quiet, tile, [&] { return !has_nan(tile); })) {
      return;
    }
    if (open == Flags::inexact && risks.has_exact_products) {
      WatchingSums watching;
      accumulate(watching, tile);
      flags |= any(watching.rounded) ? Flags::inexact : Flags::none;
      return;
    }
    NativeArithmetic<Real> checked = checked_.after(flags);
    accumulate(checked, tile);
    flags = checked.flags();
  }

  /// For a tile that can raise no new flag.
  template <std::size_t Rows>
  static void run_quietly(const Tile<Real, Rows>& tile) {
    Quiet quiet;
    if (tile.places != nullptr) {
      accumulate<Packing::in_place>(quiet, tile);
    } else {
      accumulate(quiet, tile);
    }
  }

 private:
  using V = Vector<Real>;

  struct Quiet {
    using Real = LaneReal;

    static auto add(auto x, auto y) { return x + y; }
    static auto multiply(auto x, auto y) { return x * y; }
  };

  /// For one-hot vectors and small whole numbers, which may never raise `inexact`.
  struct WatchingSums {
    using Real = LaneReal;

    static V multiply(V x, V y) { return x * y; }

    V add(V x, V y) {
      const V sum = x + y;
      // Taking the larger operand from the sum is exact, so one of these shows any rounding.
      rounded |= (sum - x != y) | (sum - y != x);
      return sum;
    }

    Mask<Real> rounded{};
  };

  NativeArithmetic<Real> checked_;
};

}  // namespace ulpscope::lanes
