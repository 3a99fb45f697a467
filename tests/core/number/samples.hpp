#pragma once

// The formats and words that tests run on. Samples are the same on every run and every host.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>
#include <vector>

#include "number/format.hpp"
#include "number/rounding.hpp"

namespace ulpscope::testing {

inline constexpr Rounding nearest = Rounding::nearest_even;

inline constexpr std::array all_roundings{
    Rounding::nearest_even,    Rounding::toward_zero,  Rounding::toward_positive,
    Rounding::toward_negative, Rounding::nearest_away, Rounding::away_from_zero,
};

inline constexpr std::array all_encodings{Encoding::ieee, Encoding::finite_max_nan,
                                          Encoding::finite_unsigned_zero, Encoding::finite};

/// Whether ULPSCOPE_THOROUGH is set, which turns seconds of testing into many minutes.
bool is_thorough();

/// `usual`, or twenty times as many in a thorough run.
int sample_count(int usual);

Format named(std::string_view name);

/// Every format of at most this width: each split of the bits, each encoding and each bias.
std::vector<Format> formats_up_to(int width);

/// The formats to test on every word: the named ones of up to 8 bits, and all of up to 5 bits. A
/// thorough run takes all of up to 8 bits.
std::vector<Format> small_formats();

/// The named formats, those on either side of each limit at which the code changes its method, and
/// `drawn_count` seeded ones.
std::vector<Format> sampled_formats(int drawn_count);

std::vector<Word> all_words(const Format& format);

class Sampler {
 public:
  /// Both ends are included.
  int between(int least, int most);
  bool one_in(int count) { return between(1, count) == 1; }

  template <class Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[between(0, static_cast<int>(items.size()) - 1)];
  }

  Word uniform_bits(int count);
  /// Mostly long runs of zeros or ones, which make ties, carries and exact results likely.
  Word patterned_bits(int count);

  Format format(int most_exponent_bits, int most_fraction_bits);

  /// Any word, but most often one near an end of the range or near 1.
  Word word(const Format& format);
  /// A word of about 2^exponent, or as near to that as the format comes.
  Word word_near(const Format& format, int exponent);
  /// A second operand that overlaps the first, cancels it, or takes its product or quotient to an
  /// end of the range.
  Word partner(const Format& format, const Word& first);

 private:
  Word with_field(const Format& format, int field);

  std::mt19937_64 generator_{754};
};

}  // namespace ulpscope::testing
