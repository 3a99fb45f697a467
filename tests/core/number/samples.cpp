#include "number/samples.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace ulpscope::testing {

bool is_thorough() { return std::getenv("ULPSCOPE_THOROUGH") != nullptr; }

int sample_count(int usual) { return is_thorough() ? 20 * usual : usual; }

Format named(std::string_view name) {
  return std::ranges::find(named_formats(), name, &NamedFormat::name)->format;
}

std::vector<Format> formats_up_to(int width) {
  std::vector<Format> found;
  for (int exponent_bits = 2; exponent_bits + 2 <= width; ++exponent_bits) {
    for (int fraction_bits = 1; 1 + exponent_bits + fraction_bits <= width; ++fraction_bits) {
      for (const Encoding encoding : all_encodings) {
        Format format{exponent_bits, fraction_bits, 1, encoding};
        for (; format.bias <= format.top_field(); ++format.bias) {
          found.push_back(format);
        }
      }
    }
  }
  return found;
}

std::vector<Format> small_formats() {
  std::vector<Format> found = formats_up_to(is_thorough() ? 8 : 5);
  for (const auto& [name, format] : named_formats()) {
    if (format.width() <= 8 && !std::ranges::contains(found, format)) {
      found.push_back(format);
    }
  }
  return found;
}

std::vector<Format> sampled_formats(int drawn_count) {
  std::vector<Format> found;
  for (const auto& [name, format] : named_formats()) {
    found.push_back(format);
  }
  // Estimates end at precision 40, double-double at 53, and 128-bit integers at 61. The last few
  // put the exponent field on the edge of a limb.
  for (const int fraction_bits : {39, 40, 52, 53, 60, 61, 63, 64, 127}) {
    found.push_back(Format::standard(13, fraction_bits));
  }
  found.push_back(Format::standard(19, 1));
  found.push_back(Format::standard(19, 492));
  found.push_back(Format::standard(2, 509, Encoding::finite));
  found.push_back({19, 30, 1, Encoding::finite_max_nan});
  found.push_back({19, 70, (1 << 19) - 1, Encoding::finite_unsigned_zero});

  Sampler sampler;
  for (int i = 0; i < drawn_count; ++i) {
    found.push_back(sampler.format(sampler.pick({6, 12, 19}), sampler.pick({6, 30, 70, 509})));
  }
  return found;
}

std::vector<Word> all_words(const Format& format) {
  std::vector<Word> words;
  for (std::uint64_t bits = 0; bits >> format.width() == 0; ++bits) {
    words.emplace_back(bits);
  }
  return words;
}

int Sampler::between(int least, int most) {
  // The standard fixes the generator's output, but not that of its distributions.
  return least + static_cast<int>(generator_() % (static_cast<std::uint64_t>(most - least) + 1));
}

Word Sampler::uniform_bits(int count) {
  Word::Limbs limbs{};
  std::generate_n(limbs.begin(), (count + 63) / 64, std::ref(generator_));
  return Word{limbs} & Word::ones(count);
}

Word Sampler::patterned_bits(int count) {
  const Word all = Word::ones(count);
  const Word low = Word::ones(between(0, count));
  const Word other_low = Word::ones(between(0, count));
  switch (between(0, 7)) {
    case 0:
      return pick({Word{}, all});
    case 1:
      return pick({Word{}, all}) ^ uniform_bits(std::min(count, 2));
    case 2:
      return low ^ other_low;
    case 3:
      return Word{}.with_bit(between(0, count - 1));
    case 4:
      return uniform_bits(count) & (all ^ low);
    case 5:
      return uniform_bits(count) | (low ^ other_low);
    default:
      return uniform_bits(count);
  }
}

Format Sampler::format(int most_exponent_bits, int most_fraction_bits) {
  const int exponent_bits = between(2, most_exponent_bits);
  const int fraction_bits = between(1, std::min(most_fraction_bits, 511 - exponent_bits));
  Format drawn = Format::standard(exponent_bits, fraction_bits, all_encodings[between(0, 3)]);
  drawn.bias = pick({drawn.bias, drawn.bias, 1, drawn.top_field(), between(1, drawn.top_field())});
  return drawn;
}

Word Sampler::with_field(const Format& format, int field) {
  const int all_ones = (1 << format.exponent_bits) - 1;
  const Word exponent{static_cast<std::uint64_t>(std::clamp(field, 0, all_ones))};
  const Word magnitude = (exponent << format.fraction_bits) | patterned_bits(format.fraction_bits);
  return magnitude.with_bit(format.width() - 1, one_in(2));
}

Word Sampler::word(const Format& format) {
  const int all_ones = (1 << format.exponent_bits) - 1;
  const int reach = format.precision() + 3;
  return with_field(format, pick({0, between(0, 2), all_ones - between(0, 2), between(0, all_ones),
                                  between(0, all_ones), format.bias + between(-3, 3),
                                  format.bias + between(-reach, reach)}));
}

Word Sampler::word_near(const Format& format, int exponent) {
  const int field = exponent + format.bias;
  if (field >= 1) {
    return with_field(format, std::min(field, format.top_field()));
  }
  const int leading_bit = std::max(format.fraction_bits + field - 1, 0);
  const Word magnitude = patterned_bits(leading_bit + 1).with_bit(leading_bit);
  return magnitude.with_bit(format.width() - 1, one_in(2));
}

Word Sampler::partner(const Format& format, const Word& first) {
  const int exponent = format.exponent_field(first) - format.bias;
  const int reach = (2 * format.precision()) + 5;
  const int end = pick({format.max_exponent(), format.min_exponent(), format.least_exponent()});
  switch (between(0, 5)) {
    case 0:
      return word_near(format, exponent + between(-reach, reach));
    case 1:
      return word_near(format, exponent - pick({0, format.precision()}) + between(-1, 1));
    case 2: {
      const Word close = first ^ uniform_bits(between(0, format.fraction_bits));
      return close.with_bit(format.width() - 1, one_in(2));
    }
    case 3:
      return word_near(format, pick({end - exponent, exponent - end}) + between(-2, 1));
    default:
      return word(format);
  }
}

}  // namespace ulpscope::testing
