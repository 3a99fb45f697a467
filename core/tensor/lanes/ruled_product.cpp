// `OrderedSum` on two results at a time.

#include <algorithm>
#include <array>

#include "tensor/lanes/codec.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/lanes/ruled_arithmetic.hpp"
#include "tensor/ordered_sum.hpp"

namespace ulpscope::lanes {
namespace {

using Doubles = Vector<double>;

/// One operand's terms for the two results.
struct Lines {
  std::array<const double*, 2> starts;
  const std::ptrdiff_t* terms;

  [[nodiscard]] Doubles at(std::size_t term) const {
    return Doubles{starts[0][terms[term]], starts[1][terms[term]]};
  }
};

[[gnu::noinline]] Doubles sum_pair(RuledArithmetic& arithmetic, const Contraction& contraction,
                                   const ArithmeticSettings& settings, bool multiplies,
                                   std::array<std::uint64_t, 2> elements) {
  const auto first = contraction.starts_of(static_cast<std::size_t>(elements[0]));
  const auto second = contraction.starts_of(static_cast<std::size_t>(elements[1]));
  const auto* const left = reinterpret_cast<const double*>(contraction.lhs.storage);
  const auto* const right = reinterpret_cast<const double*>(contraction.rhs.storage);
  const Lines lhs{{left + first.lhs, left + second.lhs}, contraction.lhs.terms.data()};
  const Lines rhs{{right + first.rhs, right + second.rhs}, contraction.rhs.terms.data()};

  const std::array numbers{contraction.numbering.of(elements[0]),
                           contraction.numbering.of(elements[1])};
  std::uint64_t step_count = 0;
  const auto step = [&]() -> RuledArithmetic& {
    arithmetic.draw(settings.key, numbers, step_count++);
    return arithmetic;
  };
  const std::size_t count = contraction.lhs.terms.size();
  const auto fold = [&](std::size_t begin, std::size_t end) {
    Doubles total{};
    for (std::size_t place = begin; place < end; ++place) {
      const std::size_t term = settings.sums.order == Order::reverse ? count - 1 - place : place;
      const Doubles value = multiplies ? step().multiply(lhs.at(term), rhs.at(term)) : rhs.at(term);
      total = step().add(total, value);
    }
    return total;
  };
  return sum_in_order(settings.sums, 0, count, fold,
                      [&](Doubles x, Doubles y) { return step().add(x, y); });
}

}  // namespace

Flags contract_by_rule(const Contraction& contraction, const Format& accumulator,
                       const ArithmeticSettings& settings, bool multiplies, std::byte* result) {
  RuledArithmetic arithmetic{accumulator, settings.rounding};
  const Codec<double> codec{accumulator};
  const std::size_t word_size = ElementType{accumulator}.word_size();
  const std::size_t count = contraction.result_count();
  for (std::size_t element = 0; element < count; element += 2) {
    // An odd one out is computed twice, which can raise no new flag.
    const std::size_t other = std::min(element + 1, count - 1);
    std::array<double, 2> sums{};
    store(sums.data(), sum_pair(arithmetic, contraction, settings, multiplies, {element, other}));
    codec.encode(sums.data(), other - element + 1, result + (element * word_size));
  }
  return arithmetic.flags();
}

}  // namespace ulpscope::lanes
