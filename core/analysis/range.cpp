#include "analysis/range.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/doubles.hpp"
#include "number/cast.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

/// As `as_doubles` would give it.
double size_of(const Format& format, const Word& word) {
  if (fits_doubles(format)) {
    return scalar::to_double(format, word);
  }
  return scalar::to_double(formats::float64, as_doubles(Tensor::scalar(format, word)).at(0));
}

}  // namespace

void RangeUse::add(const RangeUse& other) {
  if (!format || std::pair{other.beyond(), other.zeroed} > std::pair{beyond(), zeroed}) {
    format = other.format;
  }
  count += other.count;
  overflowed += other.overflowed;
  saturated += other.saturated;
  zeroed += other.zeroed;
  subnormal += other.subnormal;
  largest = std::max(largest, other.largest);
  largest_zeroed = std::max(largest_zeroed, other.largest_zeroed);
}

double RangeUse::limit() const { return size_of(*format, format->largest()); }

std::optional<double> RangeUse::headroom() const {
  if (!format || largest == 0) {
    return std::nullopt;
  }
  const double top =
      format->max_exponent() > 1023 ? format->max_exponent() + 1 : std::log2(limit());
  return top - std::log2(largest);
}

RangeUse measure_range(const Tensor& exact, const Tensor& rounded) {
  return measure_range(exact, rounded, rounded.element_type().format());
}

RangeUse measure_range(const Tensor& exact, const Tensor& rounded, const Format& format) {
  RangeUse use{.format = format, .count = rounded.element_count()};
  const double limit = use.limit();
  // Up to half a step above the largest number is ordinary rounding.
  const double past_limit = limit + std::ldexp(1, format.max_exponent() - format.precision());
  const double least_normal = std::ldexp(1, format.min_exponent());
  const auto visit = [&](double wanted, double got) {
    const double size = std::abs(wanted);
    const double stored = std::abs(got);
    if (size > use.largest && std::isfinite(size)) {
      use.largest = size;
    }
    if (size < limit && stored >= least_normal) [[likely]] {
      return;
    }
    if (size >= limit) {
      const bool stays_infinite = std::isinf(size) && std::isinf(stored);
      use.overflowed += static_cast<Index>(!std::isfinite(stored) && !stays_infinite);
      use.saturated += static_cast<Index>(stored == limit && size >= past_limit);
    } else if (stored == 0 && size > 0 && size < least_normal) {
      ++use.zeroed;
      use.largest_zeroed = std::max(use.largest_zeroed, size);
    }
    use.subnormal += static_cast<Index>(stored > 0 && stored < least_normal);
  };
  // A few bytes of a file can spell a constant of 2^53 equal elements.
  const Tensor before = without_repeats(exact);
  const Tensor after = without_repeats(rounded);
  const Shape distinct = *broadcast_shapes(before.shape(), after.shape());
  for_each_double(visit, broadcast(as_doubles(before), distinct),
                  broadcast(as_doubles(after), distinct));
  const Index repeats = use.count / std::max<Index>(distinct.element_count(), 1);
  use.overflowed *= repeats;
  use.saturated *= repeats;
  use.zeroed *= repeats;
  use.subnormal *= repeats;
  return use;
}

void Histogram::add(const Histogram& other) {
  if (counts.empty() || other.counts.empty()) {
    *this = counts.empty() ? other : *this;
    return;
  }
  counts.insert(counts.begin(), std::max(first - other.first, 0), 0);
  first = std::min(first, other.first);
  const auto offset = static_cast<std::size_t>(other.first - first);
  counts.resize(std::max(counts.size(), offset + other.counts.size()));
  for (std::size_t i = 0; i < other.counts.size(); ++i) {
    counts[offset + i] += other.counts[i];
  }
}

Histogram exponent_histogram(const Tensor& tensor) {
  constexpr Format format = formats::float64;
  Histogram histogram;
  const auto visit = [&](double value) {
    const auto field = std::bit_cast<std::uint64_t>(std::abs(value)) >> format.fraction_bits;
    const int exponent = static_cast<int>(field) - format.bias;
    if (value == 0 || exponent > format.max_exponent()) {
      return;
    }
    if (const auto place = static_cast<std::size_t>(exponent - histogram.first);
        place < histogram.counts.size()) [[likely]] {
      ++histogram.counts[place];
    } else {
      histogram.add({exponent, {1}});
    }
  };
  for_each_double(visit, as_doubles(tensor));
  return histogram;
}

}  // namespace ulpscope
