#pragma once

// The constants of the double-double functions. Each table is derived from the ball arithmetic on
// first use and never changes. Entries have a relative error below 2^-104 unless they say
// otherwise.

#include <array>
#include <cstddef>

#include "number/elementary/double_double.hpp"

namespace ulpscope::elementary {

/// A value for each multiple of 1/Density from First/Density to Last/Density.
template <class Value, int Density, int First, int Last>
class Grid {
 public:
  struct Point {
    double position;
    const Value& value;
  };

  static constexpr double end = static_cast<double>(Last) / Density;

  template <class Compute>
  explicit Grid(Compute compute) {
    for (int step = First; step <= Last; ++step) {
      values_[static_cast<std::size_t>(step - First)] = compute(position(step));
    }
  }

  /// The argument must be within half a step of the grid.
  [[nodiscard]] Point nearest(double x) const {
    const int step = nearest_integer(x * Density);
    return {position(step), values_[static_cast<std::size_t>(step - First)]};
  }

 private:
  static constexpr double position(int step) { return static_cast<double>(step) / Density; }

  std::array<Value, Last - First + 1> values_;
};

DoubleDouble rounded_log_of_two();
DoubleDouble rounded_half_pi();

/// e^x for |x| up to (log 2) / 2.
using ExpTable = Grid<DoubleDouble, 64, -23, 23>;
const ExpTable& exp_table();

/// log x from 3/4 to 3/2.
using LogTable = Grid<DoubleDouble, 64, 48, 96>;
const LogTable& log_table();

/// erfc(x + h) = erfc - h × (slope[0] + slope[1] h + slope[2] h² + ...)
struct ErfExpansion {
  DoubleDouble erfc;
  /// For |h| <= 1/32, their errors add up to less than 2^-92 of slope[0].
  std::array<DoubleDouble, 20> slope;
};

/// For x from 0 to 8.
using ErfTable = Grid<ErfExpansion, 16, 0, 128>;
const ErfTable& erf_table();

}  // namespace ulpscope::elementary
