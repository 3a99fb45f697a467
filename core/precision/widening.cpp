#include "precision/widening.hpp"

#include <algorithm>

namespace ulpscope {

Format wider(const Format& lhs, const Format& rhs) {
  if (lhs.holds(rhs) || rhs.holds(lhs)) {
    return lhs.holds(rhs) ? lhs : rhs;
  }
  const int exponent_bits = std::max(lhs.exponent_bits, rhs.exponent_bits);
  const int fraction_bits = std::max(lhs.fraction_bits, rhs.fraction_bits);
  const int room = Word::max_width - 1 - exponent_bits;
  const Format both = Format::standard(exponent_bits, std::min(fraction_bits, room));
  return both.holds(lhs) && both.holds(rhs) ? both : with_more_range(both);
}

Format with_more_range(const Format& format) {
  const int most = std::min(Format::max_exponent_bits, Word::max_width - 1 - format.fraction_bits);
  return Format::standard(std::min(std::max(format.exponent_bits + 1, 8), most),
                          format.fraction_bits);
}

}  // namespace ulpscope
