#include "tensor/binary128_sums.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cstring>

namespace ulpscope {
namespace {

#if LDBL_MANT_DIG != 113 && defined(__SIZEOF_FLOAT128__)
using Binary128 = __float128;
constexpr bool has_binary128 = true;
#else
using Binary128 = long double;
constexpr bool has_binary128 = LDBL_MANT_DIG == 113;
#endif

constexpr Format binary128 = formats::float128;
using Bits = unsigned __int128;

template <class Value>
Value load(const Contraction::Operand& operand, std::ptrdiff_t place) {
  Value value;
  std::memcpy(&value, operand.storage + (place * std::ptrdiff_t{sizeof(Bits)}), sizeof value);
  return value;
}

}  // namespace

Binary128Sums::Binary128Sums(const Contraction& contraction)
    : contraction_{contraction},
      left_{spans_of(contraction.lhs)},
      right_{spans_of(contraction.rhs)} {}

std::vector<Binary128Sums::Span> Binary128Sums::spans_of(const Contraction::Operand& operand) {
  constexpr Bits hidden_bit = Bits{1} << binary128.fraction_bits;
  // Nothing that is not finite passes for being in range, whatever it is multiplied by.
  constexpr int endless = 4 * binary128.max_exponent();
  std::vector<Span> spans;
  for (const std::ptrdiff_t batch : operand.batches) {
    for (const std::ptrdiff_t line : operand.lines) {
      Span& span = spans.emplace_back(binary128.least_exponent(), binary128.max_exponent());
      for (const std::ptrdiff_t term : operand.terms) {
        const Bits size = load<Bits>(operand, batch + line + term) << 1 >> 1;
        if (size != 0) {
          const auto field = static_cast<int>(size >> binary128.fraction_bits);
          const int exponent = std::max(field, 1) - binary128.bias;
          span.top = std::max(span.top, field > binary128.top_field() ? endless : exponent + 1);
          span.grain = std::min(
              span.grain, exponent - binary128.fraction_bits + std::countr_zero(size | hidden_bit));
        }
      }
    }
  }
  return spans;
}

std::optional<Word> Binary128Sums::compute(std::size_t element, Flags raised) const {
  const auto& [type, lhs, rhs, numbering] = contraction_;
  const std::size_t row = element / rhs.lines.size();
  const Span& left = left_[row];
  const Span& right =
      right_[(row / lhs.lines.size() * rhs.lines.size()) + (element % rhs.lines.size())];
  // Rounding at most doubles a product, and at most doubles what a term adds to a sum.
  const int top = left.top + right.top + std::bit_width(lhs.terms.size()) + 2;
  const int grain = left.grain + right.grain;
  const bool is_in_range = top <= binary128.max_exponent() && grain >= binary128.min_exponent();
  const bool is_exact = top - grain <= binary128.precision();
  if (!has_binary128 || !is_in_range || !(is_exact || has(raised, Flags::inexact))) {
    return std::nullopt;
  }

  const Contraction::Starts starts = contraction_.starts_of(element);
  Binary128 sum = 0;
  for (std::size_t term = 0; term < lhs.terms.size(); ++term) {
    sum += load<Binary128>(lhs, starts.lhs + lhs.terms[term]) *
           load<Binary128>(rhs, starts.rhs + rhs.terms[term]);
  }
  Word::Limbs limbs{};
  std::memcpy(limbs.data(), &sum, sizeof sum);
  return Word{limbs};
}

}  // namespace ulpscope
