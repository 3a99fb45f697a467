#include "number/elementary/ball.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace ulpscope::elementary {

Ball::Ball(BigInteger midpoint, BigInteger radius, int exponent, int precision)
    : midpoint_{std::move(midpoint)},
      radius_{std::move(radius)},
      exponent_{exponent},
      precision_{precision} {
  const int excess = std::max(bit_width(midpoint_), bit_width(radius_)) - precision_;
  if (excess > 0) {
    align(exponent_ + excess);
  }
}

Ball::Ball(const Dyadic<BigInteger>& value, int precision)
    : Ball{value.negative ? -value.significand : value.significand, 0, value.exponent, precision} {}

void Ball::align(int exponent) {
  const int dropped = exponent - exponent_;
  exponent_ = exponent;
  if (dropped > 0) {
    midpoint_ >>= dropped;
    radius_ >>= dropped;
    radius_ += 2U;  // Each shift lost less than one unit.
  } else if (dropped < 0) {
    midpoint_ <<= -dropped;
    radius_ <<= -dropped;
  }
}

Dyadic<BigInteger> Ball::midpoint() const { return {midpoint_ < 0, abs(midpoint_), exponent_}; }

int Ball::magnitude() const { return exponent_ + bit_width(abs(midpoint_) + radius_); }

BigInteger Ball::nearest_integer() const {
  if (midpoint_.is_zero()) {
    return 0;
  }
  const BigInteger count = round_to_multiple(midpoint(), 0, Rounding::nearest_even).count;
  return midpoint_ < 0 ? -count : count;
}

Ball Ball::with_precision(int precision) const {
  return {midpoint_, radius_, exponent_, precision};
}

Ball Ball::scaled(int count) const { return {midpoint_, radius_, exponent_ + count, precision_}; }

Ball Ball::times(int numerator, int denominator) const {
  // Room is made first, so that the division costs no significant bits.
  const int shift = precision_ - bit_width(midpoint_) + std::numeric_limits<int>::digits;
  Ball result = *this;
  result.align(exponent_ - shift);
  result.midpoint_ *= numerator;
  result.midpoint_ /= denominator;
  result.radius_ *= numerator;
  result.radius_ /= denominator;
  result.radius_ += 2U;  // Each division lost less than one unit.
  return {std::move(result.midpoint_), std::move(result.radius_), result.exponent_, precision_};
}

Ball Ball::widened(int exponent) const { return *this + Ball{0, 1, exponent, precision_}; }

Ball operator-(const Ball& operand) {
  return {-operand.midpoint_, operand.radius_, operand.exponent_, operand.precision_};
}

Ball operator+(const Ball& lhs, const Ball& rhs) {
  const int precision = std::max(lhs.precision_, rhs.precision_);
  // The operands can lie a million binades apart, so only bits that the sum can keep are lined up.
  const auto top = [](const Ball& ball) {
    const int width = std::max(bit_width(ball.midpoint_), bit_width(ball.radius_));
    return width == 0 ? std::numeric_limits<int>::min() / 2 : ball.exponent_ + width;
  };
  const int exponent =
      std::max(std::min(lhs.exponent_, rhs.exponent_), std::max(top(lhs), top(rhs)) - precision);
  Ball left = lhs;
  Ball right = rhs;
  left.align(exponent);
  right.align(exponent);
  return {left.midpoint_ + right.midpoint_, left.radius_ + right.radius_, exponent, precision};
}

Ball operator*(const Ball& lhs, const Ball& rhs) {
  BigInteger radius =
      ((abs(lhs.midpoint_) + lhs.radius_) * rhs.radius_) + (abs(rhs.midpoint_) * lhs.radius_);
  return {lhs.midpoint_ * rhs.midpoint_, std::move(radius), lhs.exponent_ + rhs.exponent_,
          std::max(lhs.precision_, rhs.precision_)};
}

Ball operator/(const Ball& lhs, const Ball& rhs) {
  const BigInteger least_divisor = abs(rhs.midpoint_) - rhs.radius_;
  assert(least_divisor > 0);
  const int precision = std::max(lhs.precision_, rhs.precision_);
  const int shift = precision + bit_width(rhs.midpoint_) - bit_width(lhs.midpoint_);
  Ball dividend = lhs;
  dividend.align(lhs.exponent_ - shift);
  BigInteger quotient = dividend.midpoint_ / rhs.midpoint_;
  // |(a + da) / (b + db) - a / b| <= (|da| + |a / b| |db|) / (|b| - |db|), and each of the two
  // integer divisions loses less than one unit.
  const BigInteger spread = dividend.radius_ + ((abs(quotient) + 1) * rhs.radius_);
  return {std::move(quotient), (spread / least_divisor) + 2, dividend.exponent_ - rhs.exponent_,
          precision};
}

Ball sqrt(const Ball& operand) {
  assert(operand.midpoint_ > operand.radius_);
  int exponent = operand.exponent_ + bit_width(operand.midpoint_) - (2 * operand.precision_);
  exponent -= exponent & 1;
  Ball square = operand;
  square.align(exponent);
  BigInteger root = boost::multiprecision::sqrt(square.midpoint_);
  // |sqrt(a + da) - sqrt(a)| <= |da| / sqrt(a), and the root and the division each lose a unit.
  BigInteger radius = (square.radius_ / root) + 2;
  return {std::move(root), std::move(radius), exponent / 2, operand.precision_};
}

}  // namespace ulpscope::elementary
