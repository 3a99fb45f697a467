#include "number/rounding_rule.hpp"

#include <algorithm>

#include "number/cast.hpp"
#include "number/dyadic.hpp"

namespace ulpscope {
namespace {

using enum Rounding;

/// The first `draw_bits` bits of what rounding a nonzero number toward zero discards.
std::uint32_t discarded_fraction(const Format& format, const Format& wide, const Word& word) {
  return with_integer_for(wide.precision(), [&]<class Integer> {
    const auto value = decode<Integer>(wide, word);
    const int spacing =
        std::max(value.leading_exponent(), format.min_exponent()) - format.fraction_bits;
    const auto scaled = round_to_multiple(value, spacing - RoundingRule::draw_bits, toward_zero);
    return static_cast<std::uint32_t>(
        (to_word(scaled.count) & Word::ones(RoundingRule::draw_bits)).low());
  });
}

Rounded choose(const Format& format, const Format& wide, const Word& word, const RoundingRule& rule,
               std::uint32_t draw) {
  if (rule.choice == RoundingRule::Choice::directed) {
    return scalar::cast(wide, format, word, rule.direction);
  }
  const Rounded nearer_zero = scalar::cast(wide, format, word, toward_zero);
  if (!has(nearer_zero.flags, Flags::inexact)) {
    return nearer_zero;
  }
  const Rounded further = scalar::cast(wide, format, word, away_from_zero);
  if (rule.choice == RoundingRule::Choice::odd) {
    if (nearer_zero.word.bit(0)) {
      return nearer_zero;
    }
    return has(further.flags, Flags::overflow) ? Rounded{nearer_zero.word, further.flags} : further;
  }
  const bool goes_up =
      (discarded_fraction(format, wide, word) + draw) >> RoundingRule::draw_bits != 0;
  return goes_up || has(nearer_zero.flags, Flags::overflow) ? further : nearer_zero;
}

/// A format that holds every number of both, with `spare_bits` more precision and range to spare.
Format enclosing_format(const Format& lhs, const Format& rhs, int spare_bits) {
  const int exponent_bits = std::max(lhs.exponent_bits, rhs.exponent_bits) + 2;
  const int fraction_bits = std::max(lhs.fraction_bits, rhs.fraction_bits) + spare_bits;
  return Format::standard(exponent_bits,
                          std::min(fraction_bits, Word::max_width - 1 - exponent_bits));
}

}  // namespace

Rounded round_by_rule(const Format& format, const Format& operands, const RoundingRule& rule,
                      std::uint32_t draw, const Computation& compute) {
  const Format wide = enclosing_format(format, operands, RoundingRule::draw_bits + 2);
  Rounded precise = compute(wide, toward_zero);
  if (wide.is_nan(precise.word)) {
    const Rounded nan = scalar::cast(wide, format, precise.word, nearest_even);
    return {nan.word, nan.flags | precise.flags};
  }
  const bool negative = wide.sign(precise.word);
  if (wide.is_infinite(precise.word)) {
    if (has(precise.flags, Flags::divide_by_zero)) {
      return {format.beyond(negative), precise.flags};
    }
    return scalar::cast(wide, format, precise.word, nearest_even);
  }
  if (has(precise.flags, Flags::inexact)) {
    precise.word = precise.word.with_bit(0);
  } else if (wide.is_zero(precise.word) && rule.direction == toward_negative) {
    // The sign of an exact zero sum is the one thing that depends on the direction.
    precise = compute(wide, toward_negative);
  }

  Rounded result = choose(format, wide, precise.word, rule, draw);
  if (rule.saturates && has(result.flags, Flags::overflow)) {
    result.word = format.largest(negative);
  }
  if (rule.flushes && format.category(result.word) == Category::subnormal) {
    return {format.zero(negative), Flags::underflow | Flags::inexact};
  }
  return result;
}

}  // namespace ulpscope
