// `OrderedSum` on eight results at a time, or on two where every flag has to be followed.

#include <algorithm>
#include <array>
#include <optional>

#include "support/host.hpp"
#include "tensor/draws.hpp"
#include "tensor/lanes/codec.hpp"
#include "tensor/lanes/product.hpp"
#include "tensor/lanes/ruled_arithmetic.hpp"
#include "tensor/lanes/ruled_rounder.hpp"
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

/// Each step of a sum waits for the last, so several vectors of sums go side by side.
constexpr std::size_t group_size = 8;
using Group = std::array<std::uint64_t, group_size>;
using GroupSums = std::array<Doubles, group_size / 2>;

/// No result means that something left the format's range, or may be the first to underflow.
template <WholeRounding Way>
std::optional<GroupSums> if_within_range(const GroupSums& sums, const RuledRounder<Way>& rounder,
                                         const Format& accumulator, Flags raised) {
  const bool is_right =
      rounder.largest() <= scalar::to_double(accumulator, accumulator.largest()) &&
      std::ranges::none_of(sums, [](Doubles sum) { return any(is_nan(sum)); }) &&
      (has(raised, Flags::underflow) || !rounder.may_have_underflowed());
  return is_right ? std::optional{sums} : std::nullopt;
}

template <WholeRounding Way>
[[gnu::noinline]] std::optional<GroupSums> sum_group(const Contraction& contraction,
                                                     const Format& accumulator,
                                                     const ArithmeticSettings& settings,
                                                     bool multiplies, const Group& elements,
                                                     Flags raised) {
  std::array<const double*, group_size> left{};
  std::array<const double*, group_size> right{};
  std::array<Draws, group_size> draws;
  for (std::size_t i = 0; i < group_size; ++i) {
    const auto starts = contraction.starts_of(static_cast<std::size_t>(elements[i]));
    left[i] = reinterpret_cast<const double*>(contraction.lhs.storage) + starts.lhs;
    right[i] = reinterpret_cast<const double*>(contraction.rhs.storage) + starts.rhs;
    draws[i] = {settings.key, contraction.numbering.of(elements[i])};
  }
  const auto draw = [&](std::size_t pair, std::uint64_t step) {
    using Wholes = std::int32_t __attribute__((vector_size(8)));
    const auto at = [&](std::size_t i) { return static_cast<std::int32_t>(draws[i].at(step)); };
    return Way == WholeRounding::stochastic
               ? __builtin_convertvector(Wholes{at(2 * pair), at((2 * pair) + 1)}, Doubles)
               : Doubles{};
  };

  RuledRounder<Way> shared{accumulator};
  std::uint64_t step_count = 0;
  const std::size_t count = contraction.lhs.terms.size();
  const auto fold = [&](std::size_t begin, std::size_t end) {
    RuledRounder<Way> rounder = shared;
    std::uint64_t step = step_count;
    GroupSums totals{};
    for (std::size_t place = begin; place < end; ++place, step += multiplies ? 2 : 1) {
      const std::size_t term = settings.sums.order == Order::reverse ? count - 1 - place : place;
      const std::ptrdiff_t x = contraction.lhs.terms[term];
      const std::ptrdiff_t y = contraction.rhs.terms[term];
#pragma unroll
      for (std::size_t i = 0; i < totals.size(); ++i) {
        Doubles value{right[2 * i][y], right[(2 * i) + 1][y]};
        if (multiplies) {
          value =
              rounder.multiply(Doubles{left[2 * i][x], left[(2 * i) + 1][x]}, value, draw(i, step));
        }
        totals[i] = rounder.add(totals[i], value, draw(i, multiplies ? step + 1 : step));
      }
    }
    shared = rounder;
    step_count = step;
    return totals;
  };
  const auto add = [&](GroupSums totals, const GroupSums& others) {
    for (std::size_t i = 0; i < totals.size(); ++i) {
      totals[i] = shared.add(totals[i], others[i], draw(i, step_count));
    }
    ++step_count;
    return totals;
  };
  const GroupSums sums = sum_in_order(settings.sums, 0, count, fold, add);
  return if_within_range(sums, shared, accumulator, raised);
}

/// Null for the rules that `RuledRounder` lacks.
auto group_kernel(const RoundingRule& rule) -> decltype(&sum_group<WholeRounding::up>) {
  if (rule.flushes || rule.choice == RoundingRule::Choice::odd) {
    return nullptr;
  }
  if (rule.choice == RoundingRule::Choice::stochastic) {
    return sum_group<WholeRounding::stochastic>;
  }
  switch (rule.direction) {
    case Rounding::nearest_even:
      return sum_group<WholeRounding::nearest>;
    case Rounding::toward_zero:
      return sum_group<WholeRounding::toward_zero>;
    case Rounding::toward_positive:
      return sum_group<WholeRounding::up>;
    case Rounding::toward_negative:
      return sum_group<WholeRounding::down>;
    default:
      return nullptr;
  }
}

}  // namespace

Flags contract_by_rule(const Contraction& contraction, const Format& accumulator,
                       const ArithmeticSettings& settings, bool multiplies, std::byte* result,
                       Flags flags) {
  RuledArithmetic arithmetic{accumulator, settings.rounding};
  const Codec<double> codec{accumulator};
  const auto quick = group_kernel(settings.rounding);
  const std::size_t word_size = ElementType{accumulator}.word_size();
  const std::size_t count = contraction.result_count();
  for (std::size_t first = 0; first < count; first += group_size) {
    poll_host();
    const std::size_t size = std::min(group_size, count - first);
    // The last result fills the group, which can raise no new flag.
    Group elements{};
    for (std::size_t i = 0; i < group_size; ++i) {
      elements[i] = first + std::min(i, size - 1);
    }
    std::optional<GroupSums> sums;
    if (quick != nullptr && size > 2 && has(flags, Flags::inexact)) {
      sums = quick(contraction, accumulator, settings, multiplies, elements, flags);
    }
    if (!sums) {
      sums = GroupSums{};
      for (std::size_t i = 0; i < size; i += 2) {
        (*sums)[i / 2] =
            sum_pair(arithmetic, contraction, settings, multiplies, {elements[i], elements[i + 1]});
      }
      flags |= arithmetic.flags();
    }
    const auto values = std::bit_cast<std::array<double, group_size>>(*sums);
    codec.encode(values.data(), size, result + (first * word_size));
  }
  return flags;
}

}  // namespace ulpscope::lanes
