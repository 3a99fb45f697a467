#include "tensor/lanes/risks.hpp"

#include <algorithm>
#include <optional>

#include "number/cast.hpp"

namespace ulpscope::lanes {
namespace {

/// The run of storage that holds all of an operand's elements.
template <class Real>
std::span<const Real> stretch_of(const Contraction::Operand& operand) {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t last = 0;
  for (const auto* const places : {&operand.batches, &operand.lines, &operand.terms}) {
    const auto [least, greatest] = std::ranges::minmax(*places);
    first += least;
    last += greatest;
  }
  return {reinterpret_cast<const Real*>(operand.storage) + first,
          static_cast<std::size_t>(last - first + 1)};
}

template <class Real>
Bounds bounds_of_any(std::span<const Real> values) {
  const std::size_t whole = values.size() - (values.size() % lane_count<Real>);
  std::array<Real, lane_count<Real>> rest{};
  std::ranges::copy(values.subspan(whole), rest.begin());
  const Bounds head = bounds_of(values.first(whole));
  const Bounds tail = bounds_of<Real>(rest);
  return {std::max(head.largest, tail.largest), std::min(head.smallest, tail.smallest),
          head.has_infinity || tail.has_infinity, head.has_nan || tail.has_nan};
}

template <class Real>
Flags possible_flags_in(const Contraction& contraction) {
  const auto& [type, lhs, rhs, numbering] = contraction;
  const std::span left = stretch_of<Real>(lhs);
  const std::span right = stretch_of<Real>(rhs);
  const auto reads = std::uint64_t{rhs.batches.size()} * rhs.lines.size() * rhs.terms.size();
  if (2 * (std::uint64_t{left.size()} + right.size()) > reads) {
    return flags_of_sums;
  }
  const Bounds left_bounds = bounds_of_any(left);
  const Bounds right_bounds = bounds_of_any(right);
  // A NaN may be a signalling one.
  const Flags of_nans = left_bounds.has_nan || right_bounds.has_nan ? Flags::invalid : Flags::none;
  return RiskAssessor{type.format()}.assess(left_bounds, right_bounds, lhs.terms.size(), {}).flags |
         of_nans;
}

}  // namespace

RiskAssessor::RiskAssessor(const Format& format)
    : largest_{scalar::to_double(format, format.largest())},
      smallest_normal_{power_of_two<double>(format.min_exponent())} {}

Risks RiskAssessor::assess(const Bounds& lhs, const Bounds& rhs, std::size_t terms,
                           const Bounds& sums) const {
  Risks risks{.flags = Flags::inexact,
              .largest_product = lhs.largest * rhs.largest,
              .largest_start = sums.largest,
              .has_infinity = lhs.has_infinity || rhs.has_infinity || sums.has_infinity};
  // Rounding at most doubles a product, and at most doubles what a term adds to a sum.
  risks.largest_sum = sums.largest + (4 * static_cast<double>(terms) * risks.largest_product);
  if (!(risks.largest_sum <= largest_)) {
    risks.flags |= Flags::overflow | Flags::invalid;
  }
  // Products of zeros and NaNs are exact. After a NaN, whole layers have no others.
  if (lhs.largest == 0 || rhs.largest == 0) {
    risks.flags = Flags::none;
  }
  if (risks.has_infinity) {
    risks.flags |= Flags::invalid;
  }
  if (!(lhs.smallest * rhs.smallest > smallest_normal_)) {
    risks.flags |= Flags::underflow;
  }
  return risks;
}

Flags possible_flags(const Contraction& contraction) {
  if (contraction.type == formats::float32) {
    return possible_flags_in<float>(contraction);
  }
  return contraction.type == formats::float64 ? possible_flags_in<double>(contraction)
                                              : flags_of_sums;
}

}  // namespace ulpscope::lanes
