#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "number/flags.hpp"
#include "tensor/lanes/codec.hpp"

namespace ulpscope::lanes {

/// How large and how small the magnitudes of some values get.
struct Bounds {
  /// Infinite if any value is not finite.
  double largest = 0;
  /// Zeros are left out, since they cannot make a product underflow.
  double smallest = infinity<double>;
};

/// `values` holds whole vectors.
template <class Real>
Bounds bounds_of(std::span<const Real> values);

/// A few lines of an operand, decoded and laid out term by term, as the inner kernel reads them.
template <class Real>
class Panel {
 public:
  explicit Panel(const Format& format);

  /// Takes `width` lines. Where fewer are left, the last is repeated, which can raise no new flag.
  /// A signalling NaN raises `invalid` here, because decoding forgets it.
  void pack(const std::byte* storage, std::ptrdiff_t batch, std::span<const std::ptrdiff_t> lines,
            std::size_t width, std::span<const std::ptrdiff_t> terms, Flags& flags);

  [[nodiscard]] const Real* values() const { return values_.data(); }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

 private:
  Format format_;
  Codec<Real> codec_;
  std::vector<std::byte> words_;
  std::vector<Real> values_;
  Bounds bounds_;
};

}  // namespace ulpscope::lanes
