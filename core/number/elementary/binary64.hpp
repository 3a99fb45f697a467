#pragma once

#include "number/elementary.hpp"
#include "number/elementary/fast.hpp"

namespace ulpscope::elementary {

/// Elementary functions of binary64 numbers, to nearest, with no words and no wide integers. It
/// gives a NaN for what it leaves to `scalar::evaluate`: special and extreme operands, results that
/// are not normal, and those too near a midpoint.
class Binary64Rounder {
 public:
  /// Once `inexact` is raised, it no longer has to leave a result that may be exact.
  explicit Binary64Rounder(Flags raised) : flags_{raised} {}

  double evaluate(scalar::Function function, double x);
  double power(double base, double exponent);

  [[nodiscard]] Flags flags() const { return flags_; }

 private:
  double settle(const std::optional<Approximation>& approximation, double error);

  Flags flags_;
};

}  // namespace ulpscope::elementary
