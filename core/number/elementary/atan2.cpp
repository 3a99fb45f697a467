#include <cmath>
#include <optional>

#include "number/cast.hpp"
#include "number/elementary.hpp"
#include "number/elementary/algebraic.hpp"
#include "number/elementary/fast.hpp"
#include "number/elementary/settle.hpp"
#include "number/scalar.hpp"

namespace ulpscope::scalar {
namespace {

/// The size of the angle in eighths of a turn, if a coordinate is zero or infinite.
std::optional<int> special_eighths(const Format& format, const Word& y, const Word& x) {
  const bool leftward = format.sign(x);
  if (format.is_infinite(y) && format.is_infinite(x)) {
    return leftward ? 3 : 1;
  }
  if (format.is_zero(y) || format.is_infinite(x)) {
    return leftward ? 4 : 0;
  }
  if (format.is_zero(x) || format.is_infinite(y)) {
    return 2;
  }
  return std::nullopt;
}

}  // namespace

Rounded atan2(const Format& format, const Word& y, const Word& x, Rounding rounding) {
  if (const auto nan = propagate_nan(format, {y, x})) {
    return *nan;
  }
  if (const auto eighths = special_eighths(format, y, x)) {
    if (*eighths == 0) {
      return {format.zero(format.sign(y))};
    }
    return elementary::refine_eighths_of_turn(format, format.sign(y) ? -*eighths : *eighths,
                                              rounding);
  }
  // arctan t falls short of t by less than t² of it, and t = y / x may well be a breakpoint.
  const int slope_size = format.leading_exponent(y) - format.leading_exponent(x) + 1;
  if (!format.sign(x) && slope_size <= -(format.precision() + 2)) {
    return elementary::round_short_of_quotient(format, y, x, rounding);
  }
  const double rise = to_double(format, y);
  const double run = to_double(format, x);
  if (elementary::is_fast_operand(format, rise) && elementary::is_fast_operand(format, run)) {
    const auto result = elementary::settle_quickly(
        format, rounding, [&] { return std::atan2(rise, run); },
        [&] { return elementary::approximate_atan2(rise, run); });
    if (result) {
      return *result;
    }
  }
  return elementary::refine_atan2(format, y, x, rounding);
}

}  // namespace ulpscope::scalar
