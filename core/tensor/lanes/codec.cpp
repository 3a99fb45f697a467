#include "tensor/lanes/codec.hpp"

#include <cassert>
#include <type_traits>

#include "tensor/element_type.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {
namespace {

/// `Count` words of `Size` bytes, as they lie in a tensor.
template <std::size_t Size, std::size_t Count>
using Packed __attribute__((ext_vector_type(Count))) = UnsignedWord<Size>;

/// Calls `step(first, bytes)` for each vector's worth of words. All calls but the last get `bytes`
/// as a constant, which turns their copies into single moves.
template <class Real, std::size_t Size, class Step>
void for_each_vector(std::size_t count, Step step) {
  std::size_t first = 0;
  for (; first + lane_count<Real> <= count; first += lane_count<Real>) {
    step(first, std::integral_constant<std::size_t, Size * lane_count<Real>>{});
  }
  if (first < count) {
    step(first, (count - first) * Size);
  }
}

}  // namespace

template <class Real>
Codec<Real>::Codec(const Format& format)
    : format_{format},
      word_size_{ElementType{format}.word_size()},
      shift_{Traits<Real>::format.fraction_bits - format.fraction_bits},
      rebias_{Bits{Traits<Real>::format.bias - format.bias} << Traits<Real>::format.fraction_bits},
      sign_bit_{Bits{1} << (format.width() - 1)},
      largest_word_{static_cast<Bits>(format.largest().low())},
      nan_word_{static_cast<Bits>(format.default_nan().low())},
      smallest_normal_{power_of_two<Real>(format.min_exponent())},
      lift_{power_of_two<Real>(shift_)} {
  assert(holds<Real>(format));
}

template <class Real>
Vector<Real> Codec<Real>::value_of(Mask<Real> words) const {
  constexpr Bits hidden_bit = Bits{1} << Traits<Real>::format.fraction_bits;
  const Mask<Real> unsigned_words = words & ~sign_bit_;
  const Mask<Real> aligned = unsigned_words << shift_;
  // A subnormal is read as if it had the hidden bit, whose worth is then taken off.
  const Vector<Real> subnormal =
      from_bits<Real>(aligned | bits_of(splat(smallest_normal_))) - smallest_normal_;
  const Mask<Real> beyond = unsigned_words > largest_word_;
  const Vector<Real> normal = from_bits<Real>((aligned & ~beyond) + rebias_);
  Vector<Real> values = aligned < hidden_bit ? subnormal : normal;

  values = beyond ? splat(not_a_number<Real>) : values;
  if (format_.has_infinity()) {
    values = unsigned_words == largest_word_ + 1 ? splat(infinity<Real>) : values;
  } else if (!format_.has_negative_zero()) {
    values = words == sign_bit_ ? splat(not_a_number<Real>) : values;
  }
  return words != unsigned_words ? -values : values;
}

template <class Real>
Mask<Real> Codec<Real>::word_of(Vector<Real> values) const {
  const Vector<Real> size = magnitude(values);
  const Mask<Real> subnormal = bits_of(size + smallest_normal_) - bits_of(splat(smallest_normal_));
  Mask<Real> words = (size < smallest_normal_ ? subnormal : bits_of(size) - rebias_) >> shift_;
  if (format_.has_infinity()) {
    words = size == infinity<Real> ? Mask<Real>{} + (largest_word_ + 1) : words;
  }
  return is_nan(values) ? Mask<Real>{} + nan_word_ : signed_word(words, values);
}

template <class Real>
Mask<Real> Codec<Real>::nearest_word_of(Vector<Real> values) const {
  const Vector<Real> size = magnitude(values);
  const Vector<Real> scale = at_least(binade(size), splat(smallest_normal_));
  const Vector<Real> lifted = scale * lift_;
  // The hidden bit adds one to the exponent field, so this sum also covers subnormals and a carry.
  const Mask<Real> significand = bits_of(size + lifted) - bits_of(lifted);
  const Mask<Real> binades = (bits_of(scale) - bits_of(splat(smallest_normal_))) >> shift_;
  return signed_word(binades + significand, values);
}

template <class Real>
Mask<Real> Codec<Real>::signed_word(Mask<Real> word, Vector<Real> values) const {
  Mask<Real> negative = bits_of(values) < 0;
  if (!format_.has_negative_zero()) {
    negative &= word != 0;
  }
  return word | (negative & sign_bit_);
}

template <class Real>
void Codec<Real>::decode(const std::byte* words, std::size_t count, Real* values) const {
  const Codec codec = *this;  // A copy cannot alias the arrays, so its fields stay in registers.
  const bool is_own = is_native<Real>(format_);
  with_word_size(word_size_, [&]<std::size_t Size> {
    if constexpr (Size <= sizeof(Real)) {
      for_each_vector<Real, Size>(count, [=](std::size_t first, auto bytes) {
        Packed<Size, lane_count<Real>> packed{};
        std::memcpy(&packed, words + (first * Size), bytes);
        const auto wide = __builtin_convertvector(packed, Mask<Real>);
        store(values + first, is_own ? from_bits<Real>(wide) : codec.value_of(wide));
      });
    }
  });
}

template <class Real>
template <class WordOf>
void Codec<Real>::write(const Real* values, std::size_t count, std::byte* words,
                        WordOf word_of) const {
  with_word_size(word_size_, [&]<std::size_t Size> {
    if constexpr (Size <= sizeof(Real)) {
      for_each_vector<Real, Size>(count, [=](std::size_t first, auto bytes) {
        const auto packed =
            __builtin_convertvector(word_of(load(values + first)), Packed<Size, lane_count<Real>>);
        std::memcpy(words + (first * Size), &packed, bytes);
      });
    }
  });
}

template <class Real>
void Codec<Real>::encode(const Real* values, std::size_t count, std::byte* words) const {
  if (is_native<Real>(format_)) {
    write(values, count, words, [nan = Mask<Real>{} + nan_word_](Vector<Real> x) {
      return is_nan(x) ? nan : bits_of(x);
    });
  } else {
    write(values, count, words, [*this](Vector<Real> x) { return word_of(x); });
  }
}

template <class Real>
void Codec<Real>::encode_nearest(const Real* values, std::size_t count, std::byte* words) const {
  write(values, count, words, [*this](Vector<Real> x) { return nearest_word_of(x); });
}

template class Codec<float>;
template class Codec<double>;

}  // namespace ulpscope::lanes
