#pragma once

// Ball arithmetic: numbers that carry a proof of their own accuracy.

#include "number/dyadic.hpp"

namespace ulpscope::elementary {

/// All the real numbers in (midpoint ± radius) × 2^exponent.
///
/// The result of an operation contains the true result for every choice of operands from their
/// balls. It keeps as many bits as the more precise operand, and what it drops goes to the radius.
class Ball {
 public:
  /// Implicit, so that formulas can be written as they are on paper.
  Ball(int value) : midpoint_{value} {}  // NOLINT(google-explicit-constructor)
  Ball(const Dyadic<BigInteger>& value, int precision);
  Ball(const BigInteger& value, int precision) : Ball{value, 0, 0, precision} {}

  [[nodiscard]] int precision() const { return precision_; }
  [[nodiscard]] Dyadic<BigInteger> midpoint() const;
  /// In units of the midpoint's last place.
  [[nodiscard]] const BigInteger& radius() const { return radius_; }
  /// Every number in the ball is below 2^magnitude() in size.
  [[nodiscard]] int magnitude() const;
  /// How many leading bits of the midpoint the radius leaves standing.
  [[nodiscard]] int accuracy() const { return bit_width(midpoint_) - bit_width(radius_); }
  /// An integer nearest to the midpoint.
  [[nodiscard]] BigInteger nearest_integer() const;

  [[nodiscard]] Ball with_precision(int precision) const;
  /// The ball times 2^count.
  [[nodiscard]] Ball scaled(int count) const;
  /// The ball times a ratio of positive integers, at less cost than the operators.
  [[nodiscard]] Ball times(int numerator, int denominator) const;
  /// The ball with room for a further error of up to 2^exponent.
  [[nodiscard]] Ball widened(int exponent) const;

  friend Ball operator-(const Ball& operand);
  friend Ball operator+(const Ball& lhs, const Ball& rhs);
  friend Ball operator-(const Ball& lhs, const Ball& rhs) { return lhs + -rhs; }
  friend Ball operator*(const Ball& lhs, const Ball& rhs);
  /// The divisor must not contain zero.
  friend Ball operator/(const Ball& lhs, const Ball& rhs);
  /// The operand must contain only positive numbers.
  friend Ball sqrt(const Ball& operand);

 private:
  Ball(BigInteger midpoint, BigInteger radius, int exponent, int precision);

  /// Changes the unit of midpoint and radius to 2^exponent.
  void align(int exponent);

  BigInteger midpoint_;
  BigInteger radius_;
  int exponent_ = 0;
  int precision_ = std::numeric_limits<int>::digits;
};

}  // namespace ulpscope::elementary
