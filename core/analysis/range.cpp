#include "analysis/range.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/doubles.hpp"
#include "analysis/in_parts.hpp"
#include "number/cast.hpp"
#include "tensor/pieces.hpp"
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

/// Of whole vectors. It counts neither them, nor what lies at the top of the range.
template <class Real>
RangeUse count_in_lanes(std::span<const Real> exact, std::span<const Real> rounded,
                        Real least_normal) {
  using V = lanes::Vector<Real>;
  using Mask = lanes::Mask<Real>;
  V largest{};
  V largest_zeroed{};
  Mask zeroed{};
  Mask subnormal{};
  for (std::size_t i = 0; i < exact.size(); i += lanes::lane_count<Real>) {
    const V size = lanes::magnitude(lanes::load(&exact[i]));
    const V stored = lanes::magnitude(lanes::load(&rounded[i]));
    const Mask is_zeroed = (stored == 0) & (size > 0) & (size < least_normal);
    largest = lanes::at_least(largest, size);
    largest_zeroed =
        lanes::at_least(largest_zeroed, lanes::from_bits<Real>(lanes::bits_of(size) & is_zeroed));
    // A comparison that holds is -1.
    zeroed -= is_zeroed;
    subnormal -= (stored > 0) & (stored < least_normal);
  }
  RangeUse use;
  use.largest = lanes::greatest_lane(largest);
  use.largest_zeroed = lanes::greatest_lane(largest_zeroed);
  use.zeroed = __builtin_reduce_add(zeroed);
  use.subnormal = __builtin_reduce_add(subnormal);
  return use;
}

void add_counts(RangeUse& use, const RangeUse& run) {
  use.largest = std::max(use.largest, run.largest);
  use.largest_zeroed = std::max(use.largest_zeroed, run.largest_zeroed);
  use.zeroed += run.zeroed;
  use.subnormal += run.subnormal;
}

/// Weights are many, and binary32 lanes count them several times as fast. It declines formats that
/// those do not hold, and values that reach the top of the range.
std::optional<RangeUse> try_in_floats(const Tensor& exact, const Tensor& rounded,
                                      const Format& format) {
  constexpr Index run_length = DoubleReader::run_length;
  const auto fits = [](const ElementType& type) {
    return type.is_float() && lanes::holds<float>(type.format());
  };
  if (!fits(exact.element_type()) || !fits(rounded.element_type()) || !fits(format)) {
    return std::nullopt;
  }
  const lanes::Codec<float> exact_codec{exact.element_type().format()};
  const lanes::Codec<float> rounded_codec{rounded.element_type().format()};
  ElementReader exact_words{exact};
  ElementReader rounded_words{rounded};
  std::array<float, run_length> wanted;
  std::array<float, run_length> got;
  const auto least_normal = lanes::power_of_two<float>(format.min_exponent());
  RangeUse use{.format = format, .count = exact.element_count()};
  for (Index left = use.count; left > 0; left -= run_length) {
    const auto count = static_cast<std::size_t>(std::min(left, run_length));
    exact_codec.decode(exact_words.next(count), count, wanted.data());
    rounded_codec.decode(rounded_words.next(count), count, got.data());
    // The zeros that fill the last vector count for nothing.
    const std::size_t padded = lanes::round_up(count, lanes::lane_count<float>);
    add_counts(use,
               count_in_lanes<float>({wanted.data(), padded}, {got.data(), padded}, least_normal));
  }
  return use.largest < use.limit() ? std::optional{use} : std::nullopt;
}

}  // namespace

void RangeUse::add(const RangeUse& other) {
  if (!format || std::pair{other.beyond(), other.zeroed} > std::pair{beyond(), zeroed}) {
    format = other.format;
    levels = other.levels;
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
  if (!format || levels || largest == 0) {
    return std::nullopt;
  }
  const double top =
      format->max_exponent() > 1023 ? format->max_exponent() + 1 : std::log2(limit());
  return top - std::log2(largest);
}

RangeUse measure_range(const Tensor& exact, const Tensor& rounded) {
  RangeUse use;
  const auto measure = [&](std::span<const Tensor> part) {
    return measure_range(part[0], part[1], rounded.element_type().format());
  };
  for_each_piece({exact, rounded}, [&](std::span<const Tensor> pieces) {
    // A constant may have far more elements than it stores.
    const bool repeats = without_repeats(pieces[1]).shape() != pieces[1].shape();
    use.add(repeats ? measure(pieces) : measure_in_parts(pieces, measure));
  });
  return use;
}

RangeUse measure_range(const Tensor& exact, const Tensor& rounded, const Format& format) {
  // A few bytes of a file can spell a constant of 2^53 equal elements.
  const Tensor before = without_repeats(exact);
  const Tensor after = without_repeats(rounded);
  const Shape distinct = *broadcast_shapes(before.shape(), after.shape());
  if (distinct.element_count() == rounded.element_count()) {
    if (auto use = try_in_floats(broadcast(before, distinct), broadcast(after, distinct), format)) {
      return *use;
    }
  }
  RangeCounter counter{format};
  for_each_run([&](auto wanted, auto got) { counter.add(wanted, got); },
               broadcast(before, distinct), broadcast(after, distinct));
  return counter.total(rounded.element_count() / std::max<Index>(distinct.element_count(), 1));
}

RangeCounter::RangeCounter(const Format& format)
    : use_{.format = format},
      limit_{use_.limit()},
      // Up to half a step above the largest number is ordinary rounding.
      past_limit_{limit_ + std::ldexp(1, format.max_exponent() - format.precision())},
      least_normal_{std::ldexp(1, format.min_exponent())} {}

void RangeCounter::add(std::span<const double> exact, std::span<const double> rounded) {
  use_.count += std::ssize(exact);
  if (!try_in_lanes(exact, rounded)) {
    for (std::size_t i = 0; i < exact.size(); ++i) {
      add(std::abs(exact[i]), std::abs(rounded[i]));
    }
  }
}

void RangeCounter::add(double size, double stored) {
  if (size > use_.largest && std::isfinite(size)) {
    use_.largest = size;
  }
  if (size >= limit_) {
    const bool stays_infinite = std::isinf(size) && std::isinf(stored);
    use_.overflowed += static_cast<Index>(!std::isfinite(stored) && !stays_infinite);
    use_.saturated += static_cast<Index>(stored == limit_ && size >= past_limit_);
  } else if (stored == 0 && size > 0 && size < least_normal_) {
    ++use_.zeroed;
    use_.largest_zeroed = std::max(use_.largest_zeroed, size);
  }
  use_.subnormal += static_cast<Index>(stored > 0 && stored < least_normal_);
}

/// It declines a run that reaches the top of the range.
bool RangeCounter::try_in_lanes(std::span<const double> exact, std::span<const double> rounded) {
  if (exact.size() % lanes::lane_count<double> != 0) {
    return false;
  }
  const RangeUse run = count_in_lanes(exact, rounded, least_normal_);
  if (run.largest >= limit_) {
    return false;
  }
  add_counts(use_, run);
  return true;
}

RangeUse RangeCounter::total(Index repeats) const {
  RangeUse use = use_;
  for (Index* const count :
       {&use.count, &use.overflowed, &use.saturated, &use.zeroed, &use.subnormal}) {
    *count *= repeats;
  }
  return use;
}

RangeUse measure_elements(const Tensor& scaled, const Tensor& elements, const ElementType& type) {
  if (type.is_float()) {
    return measure_range(scaled, elements);
  }
  RangeUse use{.format = formats::float32, .levels = type, .count = scaled.element_count()};
  const auto visit = [&](double wanted, double got) {
    const double size = std::abs(wanted);
    use.largest = std::isfinite(size) ? std::max(use.largest, size) : use.largest;
    // Anything less than a step is ordinary rounding.
    if (std::abs(wanted - got) >= 1) {
      ++use.saturated;
    } else if (got == 0 && size > 0) {
      ++use.zeroed;
      use.largest_zeroed = std::max(use.largest_zeroed, size);
    }
  };
  for_each_double(visit, as_doubles(scaled), as_doubles(elements));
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

void ExponentCounter::add(std::span<const double> values) {
  const std::size_t uncounted = counts_.size() - 1;
  for (const double value : values) {
    const auto field = static_cast<std::size_t>(std::bit_cast<std::uint64_t>(std::abs(value)) >>
                                                lane_format.fraction_bits);
    const std::size_t place = value == 0 ? uncounted : field;
    if (counts_[place]++ == 0 && place != uncounted) {
      first_ = std::min(first_, place);
      end_ = std::max(end_, place + 1);
    }
  }
}

Histogram ExponentCounter::total() const {
  if (first_ >= end_) {
    return {};
  }
  return {static_cast<int>(first_) - lane_format.bias,
          {std::from_range, std::span{counts_}.subspan(first_, end_ - first_)}};
}

}  // namespace ulpscope
