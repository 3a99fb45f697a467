#pragma once

#include <cmath>
#include <span>

#include "tensor/tensor.hpp"

namespace ulpscope {

/// An L2 norm. Huge and tiny values are summed apart, scaled so that no square overflows or
/// vanishes.
class Norm {
 public:
  void add(double value) {
    const double size = std::abs(value);
    if (size > threshold) {
      huge_ += (size / scale) * (size / scale);
    } else if (size < 1 / threshold) {
      tiny_ += (size * scale) * (size * scale);
    } else {
      ordinary_ += size * size;
    }
  }

  /// A sum of squares for which `is_ordinary` holds.
  void add_squares(double sum) { ordinary_ += sum; }
  /// Whether no square in this sum has overflowed, and none that vanished would matter.
  static bool is_ordinary(double sum) { return sum > 1 / scale && sum < scale; }

  void add(const Norm& other);
  [[nodiscard]] double value() const;

 private:
  static constexpr double threshold = 0x1p300;
  static constexpr double scale = 0x1p600;

  double huge_ = 0;
  double ordinary_ = 0;
  double tiny_ = 0;
};

/// How far values lie from their references. It can be gathered over any number of tensors.
class Distance {
 public:
  void add(double value, double reference, double difference) {
    if (std::isfinite(difference)) {
      error_.add(difference);
      size_.add(reference);
      return;
    }
    const bool is_masked = value == -HUGE_VAL && reference == value;
    has_masked_ |= is_masked;
    is_otherwise_finite_ &= is_masked || std::isfinite(value);
    mismatches_ +=
        static_cast<Index>(value != reference && !(std::isnan(value) && std::isnan(reference)));
  }

  /// Adds a run at once, if all its values are finite and of ordinary size, and else says no.
  [[nodiscard]] bool try_to_add(std::span<const double> values, std::span<const double> references);

  void add(const Distance& other);

  /// Whether every value is finite.
  [[nodiscard]] bool is_finite() const { return is_otherwise_finite_ && !has_masked_; }
  /// Takes each minus infinity that the reference has too for a score that is masked, and sound.
  void allow_masks() { has_masked_ = false; }
  /// The places where either side is a NaN or an infinity, and the other is not the same.
  [[nodiscard]] Index mismatches() const { return mismatches_; }
  /// The L2 norm of the difference over that of the reference. A mismatch makes it infinite.
  [[nodiscard]] double relative_error() const;

 private:
  Norm error_;
  Norm size_;
  Index mismatches_ = 0;
  bool has_masked_ = false;
  bool is_otherwise_finite_ = true;
};

/// It throws `ArgumentError` unless the shapes are equal.
Distance measure_distance(const Tensor& tensor, const Tensor& reference);

/// The largest relative error of any tensor against its reference.
double largest_error(std::span<const Tensor> tensors, std::span<const Tensor> references);

}  // namespace ulpscope
