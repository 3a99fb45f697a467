#include "tensor/lanes/codec.hpp"

#include <array>
#include <cassert>
#include <type_traits>

#include "tensor/element_type.hpp"
#include "tensor/lanes/register.hpp"
#include "tensor/storage.hpp"

namespace ulpscope::lanes {
namespace {

/// Moves the fields of a format's words to and from those of the lane.
template <class Real>
class Fields {
 public:
  using V = Vector<Real>;
  using Words = Mask<Real>;

  explicit Fields(const SmallFormat& small)
      : shift_{lane.fraction_bits - small.format.fraction_bits},
        has_infinity_{small.format.has_infinity()},
        has_negative_zero_{small.format.has_negative_zero()},
        rebias_{Words{} + (Bits{lane.bias - small.format.bias} << lane.fraction_bits)},
        sign_bit_{Words{} + static_cast<Bits>(small.sign_bit)},
        largest_{Words{} + static_cast<Bits>(small.largest)},
        nan_{Words{} + static_cast<Bits>(small.nan)},
        smallest_normal_{splat(power_of_two<Real>(small.format.min_exponent()))},
        lift_{splat(power_of_two<Real>(shift_))} {}

  [[nodiscard]] V value_of(Words words) const {
    const Words unsigned_words = words & ~sign_bit_;
    const Words aligned = unsigned_words << shift();
    // A subnormal is read as if it had the hidden bit, whose worth is then taken off.
    const V subnormal = from_bits<Real>(aligned | bits_of(smallest_normal_)) - smallest_normal_;
    const Words beyond = unsigned_words > largest_;
    const V normal = from_bits<Real>((aligned & ~beyond) + rebias_);
    V values = aligned < (Bits{1} << lane.fraction_bits) ? subnormal : normal;

    if (any(beyond)) {
      const Words infinite = has_infinity_ ? unsigned_words == largest_ + 1 : Words{};
      values = beyond ? (infinite ? splat(infinity<Real>) : splat(not_a_number<Real>)) : values;
    }
    if (!has_negative_zero_) {
      values = words == sign_bit_ ? splat(not_a_number<Real>) : values;
    }
    return from_bits<Real>(bits_of(values) | ((words != unsigned_words) & bits_of(-V{})));
  }

  [[nodiscard]] Words word_of(V values) const {
    const V size = magnitude(values);
    const Words subnormal = bits_of(size + smallest_normal_) - bits_of(smallest_normal_);
    const Words words = (size < smallest_normal_ ? subnormal : bits_of(size) - rebias_) >> shift();
    if (!any(~is_finite(values))) {
      return with_sign(words, values);
    }
    return is_nan(values) ? nan_ : with_sign(is_finite(values) ? words : largest_ + 1, values);
  }

  [[nodiscard]] Words nearest_word_of(V values) const {
    const V size = magnitude(values);
    const V scale = at_least(binade(size), smallest_normal_);
    const V lifted = scale * lift_;
    // The hidden bit adds one to the exponent field, so this sum also covers subnormals and a
    // carry.
    const Words significand = bits_of(size + lifted) - bits_of(lifted);
    const Words binades = (bits_of(scale) - bits_of(smallest_normal_)) >> shift();
    return with_sign(binades + significand, values);
  }

 private:
  using Bits = Traits<Real>::Bits;
  static constexpr Format lane = Traits<Real>::format;

  /// Without the mask, the compiler shifts the lanes one by one.
  [[nodiscard]] int shift() const { return shift_ & (lane.width() - 1); }

  [[nodiscard]] Words with_sign(Words words, V values) const {
    const Words negative = bits_of(values) < 0;
    return words | ((has_negative_zero_ ? negative : negative & (words != 0)) & sign_bit_);
  }

  /// From the format's fraction field to the lane's.
  int shift_;
  bool has_infinity_;
  bool has_negative_zero_;
  /// The difference of the biases, in the lane's exponent field.
  Words rebias_;
  Words sign_bit_;
  Words largest_;
  Words nan_;
  V smallest_normal_;
  V lift_;
};

/// The same for a format whose words are the leading bits of the lane's, as bfloat16's are.
template <class Real>
class LeadingBits {
 public:
  using V = Vector<Real>;
  using Words = Mask<Real>;

  static bool suits(const Format& format) {
    return format.has_infinity() && format.exponent_bits == lane.exponent_bits &&
           format.bias == lane.bias && format.fraction_bits < lane.fraction_bits;
  }

  explicit LeadingBits(const SmallFormat& small)
      : shift_{lane.fraction_bits - small.format.fraction_bits},
        word_bits_{Words{} + static_cast<Bits>((2 * small.sign_bit) - 1)},
        below_half_{Words{} + ((Bits{1} << (shift_ - 1)) - 1)} {}

  [[nodiscard]] V value_of(Words words) const {
    const V values = from_bits<Real>(words << shift());
    return is_nan(values) ? with_sign_of(splat(not_a_number<Real>), values) : values;
  }

  [[nodiscard]] Words nearest_word_of(V values) const {
    const Words bits = bits_of(values);
    const Words is_odd = (bits >> shift()) & 1;
    return ((bits + below_half_ + is_odd) >> shift()) & word_bits_;
  }

 private:
  using Bits = Traits<Real>::Bits;
  static constexpr Format lane = Traits<Real>::format;

  [[nodiscard]] int shift() const { return shift_ & (lane.width() - 1); }

  int shift_;
  Words word_bits_;
  Words below_half_;
};

/// `Count` words of `Size` bytes, as they lie in a tensor.
template <std::size_t Size, std::size_t Count>
using Packed __attribute__((ext_vector_type(Count))) = UnsignedWord<Size>;

/// Calls `step<Size>(first, bytes)` for each vector's worth of words. All calls but the last get
/// `bytes` as a constant, which turns their copies into single moves.
template <class Real, class Step>
void for_each_vector(std::size_t word_size, std::size_t count, const Step& shared) {
  with_word_size(word_size, [&]<std::size_t Size> {
    if constexpr (Size <= sizeof(Real)) {
      const Step step = shared;  // A copy cannot alias the arrays, so it stays in registers.
      const std::size_t whole = count - (count % lane_count<Real>);
      for (std::size_t first = 0; first < whole; first += lane_count<Real>) {
        step.template operator()<Size>(
            first, std::integral_constant<std::size_t, Size * lane_count<Real>>{});
      }
      if (whole < count) {
        step.template operator()<Size>(whole, (count - whole) * Size);
      }
    }
  });
}

template <class Real, class ValueOf>
void read(std::size_t word_size, const std::byte* words, std::size_t count, Real* values,
          ValueOf value_of) {
  for_each_vector<Real>(word_size, count, [=]<std::size_t Size>(std::size_t first, auto bytes) {
    Packed<Size, lane_count<Real>> packed{};
    std::memcpy(&packed, words + (first * Size), bytes);
    store(values + first, value_of(__builtin_convertvector(packed, Mask<Real>)));
  });
}

template <class Real, class WordOf>
void write(std::size_t word_size, const Real* values, std::size_t count, std::byte* words,
           WordOf word_of) {
  for_each_vector<Real>(word_size, count, [=]<std::size_t Size>(std::size_t first, auto bytes) {
    const auto packed =
        __builtin_convertvector(word_of(load(values + first)), Packed<Size, lane_count<Real>>);
    std::memcpy(words + (first * Size), &packed, bytes);
  });
}

#ifdef __F16C__
using Halves = _Float16 __attribute__((vector_size(register_bytes / 2)));
constexpr std::size_t halves_in_register = sizeof(Halves) / sizeof(_Float16);

/// Whether the processor's own conversions can take all of these words.
template <class Real>
bool are_whole_halves(const Format& format, std::size_t count) {
  return std::same_as<Real, float> && format == formats::float16 && count % halves_in_register == 0;
}

template <class From, class To>
void convert_halves(const void* source, std::size_t count, void* target) {
  for (std::size_t i = 0; i < count / halves_in_register; ++i) {
    From given;
    std::memcpy(&given, static_cast<const std::byte*>(source) + (i * sizeof(From)), sizeof given);
    const To converted = __builtin_convertvector(given, To);
    std::memcpy(static_cast<std::byte*>(target) + (i * sizeof(To)), &converted, sizeof(To));
  }
}
#endif

template <class Real>
void decode_in(const SmallFormat& small, const std::byte* words, std::size_t count, Real* values) {
#ifdef __F16C__
  if (are_whole_halves<Real>(small.format, count)) {
    convert_halves<Halves, Register<float>>(words, count, values);
    return;
  }
#endif
  if (is_native<Real>(small.format)) {
    read(sizeof(Real), words, count, values, [](Mask<Real> x) { return from_bits<Real>(x); });
  } else if (LeadingBits<Real>::suits(small.format)) {
    read(small.word_size, words, count, values,
         [fields = LeadingBits<Real>{small}](Mask<Real> x) { return fields.value_of(x); });
  } else {
    read(small.word_size, words, count, values,
         [fields = Fields<Real>{small}](Mask<Real> x) { return fields.value_of(x); });
  }
}

template <class Real>
void encode_in(const SmallFormat& small, const Real* values, std::size_t count, std::byte* words) {
  if (is_native<Real>(small.format)) {
    write(sizeof(Real), values, count, words,
          [](Vector<Real> x) { return bits_of(is_nan(x) ? splat(not_a_number<Real>) : x); });
  } else {
    write(small.word_size, values, count, words,
          [fields = Fields<Real>{small}](Vector<Real> x) { return fields.word_of(x); });
  }
}

// binary32 lanes do this work several times as fast as binary64 lanes, so they do it where they
// can.
using Floats = std::array<float, 256>;
using Pair = float __attribute__((vector_size(8)));

/// `count` is even.
void widen_floats(const std::byte* floats, std::size_t count, double* values) {
  std::size_t done = 0;
#ifdef __AVX2__
  using HalfRegister = float __attribute__((vector_size(register_bytes / 2)));
  constexpr std::size_t step = register_bytes / sizeof(double);
  for (; done + step <= count; done += step) {
    HalfRegister narrow;
    std::memcpy(&narrow, floats + (done * sizeof(float)), sizeof narrow);
    const auto wide = __builtin_convertvector(narrow, Register<double>);
    std::memcpy(values + done, &wide, sizeof wide);
  }
#endif
#pragma unroll 4
  for (std::size_t i = done; i < count; i += 2) {
    Pair pair;
    std::memcpy(&pair, floats + (i * sizeof(float)), sizeof pair);
    store(values + i, __builtin_convertvector(pair, Vector<double>));
  }
}

void decode_by_floats(const SmallFormat& small, const std::byte* words, std::size_t count,
                      double* values) {
  if (is_native<float>(small.format) && count % 2 == 0) {
    widen_floats(words, count, values);
    return;
  }
  Floats floats;
  for (std::size_t done = 0; done < count; done += floats.size()) {
    const std::size_t part = std::min(floats.size(), count - done);
    decode_in(small, words + (done * small.word_size), part, floats.data());
    widen_floats(reinterpret_cast<const std::byte*>(floats.data()), round_up(part, 2),
                 values + done);
  }
}

void encode_by_floats(const SmallFormat& small, const double* values, std::size_t count,
                      std::byte* words) {
  Floats floats;
  for (std::size_t done = 0; done < count; done += floats.size()) {
    const std::size_t part = std::min(floats.size(), count - done);
    store(&floats[round_up(part, lane_count<float>) - lane_count<float>], Vector<float>{});
    for (std::size_t i = 0; i < part; i += 2) {
      const Pair pair = __builtin_convertvector(load(values + done + i), Pair);
      std::memcpy(&floats[i], &pair, sizeof pair);
    }
    encode_in(small, floats.data(), part, words + (done * small.word_size));
  }
}

}  // namespace

SmallFormat::SmallFormat(const Format& described)
    : format{described},
      word_size{ElementType{described}.word_size()},
      sign_bit{std::uint64_t{1} << (described.width() - 1)},
      largest{described.largest().low()},
      nan{described.default_nan().low()} {}

template <class Real>
Codec<Real>::Codec(const Format& format) : words_{format} {
  assert(holds<Real>(format));
}

template <class Real>
void Codec<Real>::decode(const std::byte* words, std::size_t count, Real* values) const {
  if constexpr (std::same_as<Real, double>) {
    if (holds<float>(format())) {
      decode_by_floats(words_, words, count, values);
      return;
    }
  }
  decode_in(words_, words, count, values);
}

template <class Real>
void Codec<Real>::encode(const Real* values, std::size_t count, std::byte* words) const {
  if constexpr (std::same_as<Real, double>) {
    if (holds<float>(format())) {
      encode_by_floats(words_, values, count, words);
      return;
    }
  }
  encode_in(words_, values, count, words);
}

template <class Real>
void Codec<Real>::encode_nearest(const Real* values, std::size_t count, std::byte* words) const {
#ifdef __F16C__
  if (are_whole_halves<Real>(format(), count)) {
    convert_halves<Register<float>, Halves>(values, count, words);
    return;
  }
#endif
  if (LeadingBits<Real>::suits(format())) {
    write(
        words_.word_size, values, count, words,
        [fields = LeadingBits<Real>{words_}](Vector<Real> x) { return fields.nearest_word_of(x); });
    return;
  }
  write(words_.word_size, values, count, words,
        [fields = Fields<Real>{words_}](Vector<Real> x) { return fields.nearest_word_of(x); });
}

template class Codec<float>;
template class Codec<double>;

}  // namespace ulpscope::lanes
