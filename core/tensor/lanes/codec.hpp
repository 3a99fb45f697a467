#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/lanes/vector.hpp"

namespace ulpscope::lanes {

/// A format of at most 64 bits, with its special words as plain integers.
struct SmallFormat {
  explicit SmallFormat(const Format& described);

  Format format;
  std::size_t word_size;
  std::uint64_t sign_bit;
  std::uint64_t largest;
  std::uint64_t nan;
};

/// Turns the words of a format that `Real` holds into values and back. Both ways are exact, apart
/// from the sign and payload of a NaN.
///
/// The arrays of values have room for whole vectors. Decoding fills that room with zeros.
template <class Real>
class Codec {
 public:
  explicit Codec(const Format& format);

  [[nodiscard]] const Format& format() const { return words_.format; }

  void decode(const std::byte* words, std::size_t count, Real* values) const;
  /// Each value must be one of the format's. A NaN becomes its default NaN.
  void encode(const Real* values, std::size_t count, std::byte* words) const;
  /// Rounds to nearest on the way, as `Rounder` does and within its limits. No value is a NaN, or
  /// larger than the format's largest.
  void encode_nearest(const Real* values, std::size_t count, std::byte* words) const;

 private:
  SmallFormat words_;
};

}  // namespace ulpscope::lanes
