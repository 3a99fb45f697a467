#include "tensor/lanes/panel.hpp"

#include <algorithm>
#include <array>

#include "tensor/element_type.hpp"
#include "tensor/lanes/tile.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {
namespace {

template <std::size_t Size, std::size_t Count, std::size_t Width>
void gather_adjacent(const std::byte* storage, std::ptrdiff_t start, Places terms,
                     std::byte* target) {
  for (const std::ptrdiff_t term : terms) {
    const std::byte* const source = storage + ((start + term) * std::ptrdiff_t{Size});
    std::memcpy(target, source, Count * Size);
    // The terms lie too far apart for the processor to foresee the next bands.
    __builtin_prefetch(source + (2 * Count * Size), 0, 2);
    target += Width * Size;
  }
}

/// Copies `Count` lines, term by term, into a band of `Width` lines.
template <std::size_t Size, std::size_t Count, std::size_t Width>
void gather(const std::byte* storage, std::array<std::ptrdiff_t, Count> starts, Places terms,
            std::byte* target) {
  constexpr auto size = static_cast<std::ptrdiff_t>(Size);
  if (are_adjacent(starts)) {
    gather_adjacent<Size, Count, Width>(storage, starts[0], terms, target);
    return;
  }
  for (const std::ptrdiff_t term : terms) {
    for (std::size_t line = 0; line < Count; ++line) {
      std::memcpy(target + (line * Size), storage + ((starts[line] + term) * size), Size);
    }
    target += Width * Size;
  }
}

/// It goes by fours of lines, since rows of an image often end in the middle of a band.
template <std::size_t Size, std::size_t Width>
void gather_bands(const std::byte* storage, std::ptrdiff_t batch, Places lines, Places terms,
                  std::byte* words) {
  constexpr std::size_t count = std::min<std::size_t>(Width, 4);
  for (std::size_t first = 0; first < round_up(lines.size(), Width); first += count) {
    // A wide band is a line of the cache, which is best read in one visit.
    if (register_bytes > sizeof(Vector<float>) && Width > count && first % Width == 0 &&
        first + Width <= lines.size() && are_adjacent(lines.subspan(first, Width))) {
      gather_adjacent<Size, Width, Width>(storage, batch + lines[first], terms,
                                          words + (first * terms.size() * Size));
      first += Width - count;
      continue;
    }
    std::array<std::ptrdiff_t, count> starts;
    for (std::size_t line = 0; line < count; ++line) {
      starts[line] = batch + lines[std::min(first + line, lines.size() - 1)];
    }
    const std::size_t place = (first / Width * Width * terms.size()) + (first % Width);
    gather<Size, count, Width>(storage, starts, terms, words + (place * Size));
  }
}

bool has_signalling_nan(const Format& format, const std::byte* words, std::size_t count) {
  const std::uint64_t size_bits = Word::ones(format.width() - 1).low();
  const std::uint64_t infinite = format.beyond(false).low();
  const std::uint64_t quiet = format.default_nan().low();
  bool found = false;
  with_small_word_size(ElementType{format}.word_size(), [&]<std::size_t Size> {
    // In words of their own size, the compiler takes a vector of them at a time.
    using Bits = UnsignedWord<Size>;
    Bits seen = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto size = static_cast<Bits>(load_small_word<Size>(words, i) & size_bits);
      seen |= (size > static_cast<Bits>(infinite)) & (size < static_cast<Bits>(quiet));
    }
    found = seen != 0;
  });
  return found;
}

}  // namespace

template <class Real, std::size_t Width>
Panel<Real, Width>::Panel(const Format& format)
    : codec_{format}, word_size_{ElementType{format}.word_size()} {}

template <class Real, std::size_t Width>
void Panel<Real, Width>::fill(const std::byte* storage, std::ptrdiff_t batch, Places lines,
                              Places terms) {
  band_count_ = round_up(lines.size(), Width) / Width;
  band_size_ = Width * terms.size();
  const std::size_t count = band_count_ * band_size_;
  values_.resize(round_up(count, lane_count<Real>));
  if (is_native<Real>(codec_.format())) {
    store(&values_[values_.size() - lane_count<Real>], Vector<Real>{});
    gather_bands<sizeof(Real), Width>(storage, batch, lines, terms,
                                      reinterpret_cast<std::byte*>(values_.data()));
  } else {
    words_.resize(count * word_size_);
    with_small_word_size(word_size_, [&]<std::size_t Size> {
      gather_bands<Size, Width>(storage, batch, lines, terms, words_.data());
    });
    codec_.decode(words_.data(), count, values_.data());
  }
}

template <class Real, std::size_t Width>
void Panel<Real, Width>::pack(const std::byte* storage, std::ptrdiff_t batch, Places lines,
                              Places terms, Flags& flags) {
  fill(storage, batch, lines, terms);
  const Format& format = codec_.format();
  const std::byte* const words =
      is_native<Real>(format) ? reinterpret_cast<const std::byte*>(values_.data()) : words_.data();
  bounds_ = bounds_of<Real>(values_);
  if (bounds_.has_nan && format.has_infinity() && !has(flags, Flags::invalid) &&
      has_signalling_nan(format, words, band_count_ * band_size_)) {
    flags |= Flags::invalid;
  }
}

template <class Real, std::size_t Width>
int Panel<Real, Width>::digits() const {
  Mask<Real> used{};
  for (std::size_t i = 0; i < values_.size(); i += lane_count<Real>) {
    used |= bits_of(load(&values_[i]));
  }
  constexpr Format lane = Traits<Real>::format;
  const auto bits = static_cast<std::uint64_t>(__builtin_reduce_or(used));
  return lane.precision() - std::min(std::countr_zero(bits), lane.fraction_bits);
}

template class Panel<float, 1>;
template class Panel<double, 1>;
template class Panel<float, tile_rows>;
template class Panel<double, tile_rows>;
template class Panel<float, 2 * lane_count<float>>;
// With narrower registers, the columns of tiles are among those above.
#ifdef __AVX2__
template class Panel<float, tile_columns<float>>;
template class Panel<double, tile_columns<double>>;
#endif

}  // namespace ulpscope::lanes
