#pragma once

#include <cstddef>

#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

/// Turns the words of a format that `Real` holds into values and back. Both ways are exact, apart
/// from the sign and payload of a NaN.
///
/// The arrays of values have room for whole vectors. Decoding fills that room with zeros.
template <class Real>
class Codec {
 public:
  explicit Codec(const Format& format);

  [[nodiscard]] const Format& format() const { return format_; }

  void decode(const std::byte* words, std::size_t count, Real* values) const;
  /// Each value must be one of the format's. A NaN becomes its default NaN.
  void encode(const Real* values, std::size_t count, std::byte* words) const;

  /// Rounds to nearest on the way, as `Rounder` does and within its limits. No value is a NaN, or
  /// larger than the format's largest.
  void encode_nearest(const Real* values, std::size_t count, std::byte* words) const;

 private:
  using Bits = Traits<Real>::Bits;

  [[nodiscard]] Vector<Real> value_of(Mask<Real> words) const;
  [[nodiscard]] Mask<Real> word_of(Vector<Real> values) const;
  [[nodiscard]] Mask<Real> nearest_word_of(Vector<Real> values) const;
  [[nodiscard]] Mask<Real> signed_word(Mask<Real> word, Vector<Real> values) const;
  template <class WordOf>
  void write(const Real* values, std::size_t count, std::byte* words, WordOf word_of) const;

  Format format_;
  std::size_t word_size_;
  /// From the format's fraction field to the lane's.
  int shift_;
  /// The difference of the biases, in the lane's exponent field.
  Bits rebias_;
  Bits sign_bit_;
  Bits largest_word_;
  Bits nan_word_;
  Real smallest_normal_;
  Real lift_;
};

}  // namespace ulpscope::lanes
