#include "tensor/lanes/panel.hpp"

#include <algorithm>

#include "tensor/element_type.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {

template <class Real>
Bounds bounds_of(std::span<const Real> values) {
  const Vector<Real> infinite = splat(infinity<Real>);
  Vector<Real> largest{};
  Vector<Real> smallest = infinite;
  for (std::size_t i = 0; i < values.size(); i += lane_count<Real>) {
    // The order of the operands turns a NaN into infinity.
    const Vector<Real> size = at_most(infinite, magnitude(load(&values[i])));
    largest = at_least(largest, size);
    smallest = at_most(smallest, size == 0 ? infinite : size);
  }
  Bounds bounds;
  for (std::size_t lane = 0; lane < lane_count<Real>; ++lane) {
    bounds.largest = std::max<double>(bounds.largest, largest[lane]);
    bounds.smallest = std::min<double>(bounds.smallest, smallest[lane]);
  }
  return bounds;
}

template <class Real>
Panel<Real>::Panel(const Format& format) : format_{format}, codec_{format} {}

template <class Real>
void Panel<Real>::pack(const std::byte* storage, std::ptrdiff_t batch,
                       std::span<const std::ptrdiff_t> lines, std::size_t width,
                       std::span<const std::ptrdiff_t> terms, Flags& flags) {
  const std::size_t count = width * terms.size();
  const std::size_t word_size = ElementType{format_}.word_size();
  words_.resize(count * word_size);
  with_word_size(word_size, [&]<std::size_t Size> {
    for (std::size_t line = 0; line < width; ++line) {
      const std::ptrdiff_t start = batch + lines[std::min(line, lines.size() - 1)];
      std::byte* const target = &words_[line * Size];
      for (std::size_t term = 0; term < terms.size(); ++term) {
        const auto place = static_cast<std::size_t>(start + terms[term]);
        std::memcpy(target + (term * width * Size), storage + (place * Size), Size);
      }
    }
  });

  values_.resize(round_up(count, lane_count<Real>));
  codec_.decode(words_.data(), count, values_.data());
  bounds_ = bounds_of<Real>(values_);

  if (std::isinf(bounds_.largest) && format_.has_infinity() && !has(flags, Flags::invalid)) {
    for (std::size_t i = 0; i < count; ++i) {
      if (std::isnan(values_[i]) &&
          format_.category(load_word(words_.data(), word_size, i)) == Category::signalling_nan) {
        flags |= Flags::invalid;
      }
    }
  }
}

template Bounds bounds_of(std::span<const float>);
template Bounds bounds_of(std::span<const double>);
template class Panel<float>;
template class Panel<double>;

}  // namespace ulpscope::lanes
