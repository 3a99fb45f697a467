#include "number/elementary/tables.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>

#include "number/elementary/constants.hpp"
#include "number/elementary/enclosure.hpp"

namespace ulpscope::elementary {
namespace {

constexpr int table_precision = 128;

Ball to_ball(double value) {
  const Word word{std::bit_cast<std::uint64_t>(value)};
  return {decode<BigInteger>(formats::float64, word), table_precision};
}

double nearest_double(const Ball& ball) {
  const Word word = round(formats::float64, ball.midpoint(), Rounding::nearest_even).word;
  return std::bit_cast<double>(word.low());
}

DoubleDouble to_double_double(const Ball& ball) {
  assert(ball.accuracy() >= 108);
  const double high = nearest_double(ball);
  return {high, nearest_double(ball - to_ball(high))};
}

ErfExpansion expand_erf(double position) {
  const Ball x = to_ball(position);
  ErfExpansion expansion;
  expansion.erfc = position == 0 ? 1 : to_double_double(enclose(scalar::Function::erfc, x));

  // The slope g = 2 / sqrt(π) e^(-x²) obeys g' = -2 x g, which links each coefficient to the two
  // before it. With every sign made positive they would still sum to less than 2 g at h = 1/32, so
  // the rounding errors of the recurrence stay small beside g.
  DoubleDouble current = to_double_double(erf_scale(table_precision) * exp(-x * x));
  DoubleDouble previous = 0;
  for (std::size_t n = 0; n < expansion.slope.size(); ++n) {
    const auto degree = static_cast<double>(n + 1);
    // The term in h^n is integrated from 0 to h.
    expansion.slope[n] = current / degree;
    const DoubleDouble next = ((current * position) + previous) * -2 / degree;
    previous = current;
    current = next;
  }
  return expansion;
}

}  // namespace

DoubleDouble rounded_log_of_two() {
  static const DoubleDouble value = to_double_double(log_of_two(table_precision));
  return value;
}

DoubleDouble rounded_half_pi() {
  static const DoubleDouble value = to_double_double(half_pi(table_precision));
  return value;
}

const ExpTable& exp_table() {
  static const ExpTable table{
      [](double x) { return x == 0 ? 1 : to_double_double(exp(to_ball(x))); }};
  return table;
}

const LogTable& log_table() {
  static const LogTable table{
      [](double x) { return x == 1 ? 0 : to_double_double(log(to_ball(x))); }};
  return table;
}

const ErfTable& erf_table() {
  static const ErfTable table{expand_erf};
  return table;
}

}  // namespace ulpscope::elementary
