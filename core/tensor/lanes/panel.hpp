#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "number/flags.hpp"
#include "tensor/lanes/bounds.hpp"
#include "tensor/lanes/codec.hpp"

namespace ulpscope::lanes {

using Places = std::span<const std::ptrdiff_t>;

inline bool are_adjacent(Places places) {
  const auto is_gap = [](std::ptrdiff_t left, std::ptrdiff_t right) { return right != left + 1; };
  return std::ranges::adjacent_find(places, is_gap) == places.end();
}

/// Some lines of an operand, decoded and laid out as the inner kernel reads them: in bands of
/// `Width` lines, each of them term by term.
template <class Real, std::size_t Width>
class Panel {
 public:
  explicit Panel(const Format& format);

  /// The last line is repeated to fill its band, which can raise no new flag. A signalling NaN
  /// raises `invalid` here, because decoding forgets it.
  void pack(const std::byte* storage, std::ptrdiff_t batch, Places lines, Places terms,
            Flags& flags);
  /// The same with no look at the values, so that it has no bounds.
  void fill(const std::byte* storage, std::ptrdiff_t batch, Places lines, Places terms);

  [[nodiscard]] std::size_t band_count() const { return band_count_; }
  [[nodiscard]] const Real* band(std::size_t index) const { return &values_[index * band_size_]; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// The most significant bits that any of its normal numbers uses.
  [[nodiscard]] int digits() const;

 private:
  Codec<Real> codec_;
  std::size_t word_size_;
  std::size_t band_count_ = 0;
  std::size_t band_size_ = 0;
  std::vector<std::byte> words_;
  std::vector<Real> values_;
  Bounds bounds_;
};

}  // namespace ulpscope::lanes
