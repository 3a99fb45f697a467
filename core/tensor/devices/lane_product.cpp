#include "tensor/devices/lane_product.hpp"

#include <algorithm>
#include <vector>

#include "support/host.hpp"
#include "tensor/devices/device_sum.hpp"
#include "tensor/devices/lane_steps.hpp"
#include "tensor/lanes/panel.hpp"

namespace ulpscope::lanes {
namespace {

constexpr std::size_t most_device_terms = std::size_t{1} << 20;
/// So many values of the left operand stay in the second-level cache.
constexpr std::size_t values_in_cache = std::size_t{1} << 16;

/// `Width` lines of an operand with all their terms, and the exponent that the unit sees in each.
template <std::size_t Width>
class DeviceBand {
 public:
  explicit DeviceBand(const MatrixUnit& unit)
      : panel_{unit.operands},
        least_exponent_{unit.operands.min_exponent()},
        flushes_{unit.step == MatrixUnit::Step::tree} {}

  void pack(const Contraction::Operand& operand, std::size_t batch, Places lines) {
    // To a device a signalling NaN is as any other.
    Flags ignored = Flags::all;
    panel_.pack(operand.storage, operand.batches[batch], lines, operand.terms, ignored);
    const std::span values{panel_.band(0), Width * operand.terms.size()};
    exponents_.resize(values.size());
    std::ranges::transform(values, exponents_.begin(), [least = least_exponent_](float value) {
      constexpr Format lane = formats::float32;
      const int field = std::bit_cast<int>(std::abs(value)) >> lane.fraction_bits;
      const bool is_ordinary = (value != 0) & (field <= lane.top_field());
      return static_cast<std::int16_t>(is_ordinary ? std::max(field - lane.bias, least)
                                                   : no_exponent);
    });
    largest_exponent_ = std::ranges::max(exponents_);

    const auto smallest_normal = power_of_two<float>(least_exponent_);
    const auto is_subnormal = [=](float x) { return x != 0 && std::abs(x) < smallest_normal; };
    flushed_.clear();
    if (flushes_ && std::ranges::any_of(values, is_subnormal)) {
      for (const float value : values) {
        flushed_.push_back(is_subnormal(value) ? std::copysign(0.0F, value) : value);
      }
    }
  }

  [[nodiscard]] bool has_flushed() const { return !flushed_.empty(); }
  [[nodiscard]] const float* values() const {
    return has_flushed() ? flushed_.data() : panel_.band(0);
  }
  [[nodiscard]] const std::int16_t* exponents() const { return exponents_.data(); }
  [[nodiscard]] int largest_exponent() const { return largest_exponent_; }
  [[nodiscard]] bool has_infinity() const { return panel_.bounds().has_infinity; }

 private:
  Panel<float, Width> panel_;
  int least_exponent_;
  bool flushes_;
  std::vector<std::int16_t> exponents_;
  std::vector<float> flushed_;
  int largest_exponent_ = 0;
};

struct TileSums {
  std::array<Vector<float>, 2> sums{};
  std::array<LaneFindings, 2> findings{};
};

/// It stays a function of its own because V8 optimises WebAssembly only between calls.
template <class Steps>
[[gnu::noinline]] TileSums sum_tile(const Steps& steps, const DeviceRule& rule,
                                    const DeviceTile& shared, std::size_t terms) {
  const DeviceTile tile = shared;
  const auto block = static_cast<std::size_t>(rule.unit.block_length);
  const auto run = static_cast<std::size_t>(
      rule.promotion > 0 ? std::min<Index>(rule.promotion, static_cast<Index>(terms)) : terms);
  TileSums totals;
  for (std::size_t start = 0; start < terms; start += run) {
    const std::size_t end = std::min(start + run, terms);
    std::array<Vector<float>, 2> sums{};
    for (std::size_t first = start; first < end; first += block) {
      steps.add(tile, first, std::min(first + block, end), sums, totals.findings);
    }
    for (std::size_t half = 0; half < sums.size(); ++half) {
      const Vector<float> before = totals.sums[half];
      totals.sums[half] = rule.promotion > 0 ? before + sums[half] : sums[half];
      totals.findings[half].lost |= magnitude(sum_error(before, sums[half], totals.sums[half])) > 0;
    }
  }
  return totals;
}

/// Lanes raise only `overflow`. Where they may be the first to raise another flag, the exact code
/// computes that sum again.
template <MatrixUnit::Step Kind>
class DeviceProduct {
 public:
  DeviceProduct(const Contraction& contraction, const DeviceRule& rule, std::byte* result,
                Flags& flags)
      : contraction_{contraction},
        rule_{rule},
        quiet_{rule.unit},
        watchful_{rule.unit},
        result_{result},
        flags_{flags} {}

  void run() {
    const Contraction::Operand& lhs = contraction_.lhs;
    const Contraction::Operand& rhs = contraction_.rhs;
    const std::size_t most_rows = std::max<std::size_t>(values_in_cache / lhs.terms.size(), 16);
    std::vector rows(std::min(lhs.lines.size(), most_rows), DeviceBand<1>{rule_.unit});
    DeviceBand<device_columns> band{rule_.unit};
    for (std::size_t batch = 0; batch < lhs.batches.size(); ++batch) {
      for (std::size_t first = 0; first < lhs.lines.size(); first += rows.size()) {
        const std::size_t count = std::min(rows.size(), lhs.lines.size() - first);
        for (std::size_t row = 0; row < count; ++row) {
          rows[row].pack(lhs, batch, Places{lhs.lines}.subspan(first + row, 1));
        }
        for (std::size_t column = 0; column < rhs.lines.size(); column += device_columns) {
          const std::size_t width = std::min(device_columns, rhs.lines.size() - column);
          poll_host();
          band.pack(rhs, batch, Places{rhs.lines}.subspan(column, width));
          for (std::size_t row = 0; row < count; ++row) {
            const std::size_t line = (batch * lhs.lines.size()) + first + row;
            run_tile(rows[row], band, (line * rhs.lines.size()) + column, width);
          }
        }
      }
    }
  }

 private:
  [[nodiscard]] bool is_open(Flags flag) const { return !has(flags_, flag); }

  [[nodiscard]] TileSums sum_in_lanes(const DeviceTile& tile) const {
    const std::size_t terms = contraction_.lhs.terms.size();
    if (!is_open(Flags::inexact)) {
      const TileSums quick = sum_tile(quiet_, rule_, tile, terms);
      if (!is_open(Flags::underflow) || !any(quick.findings[0].tiny | quick.findings[1].tiny)) {
        return quick;
      }
    }
    return sum_tile(watchful_, rule_, tile, terms);
  }

  void run_tile(const DeviceBand<1>& row, const DeviceBand<device_columns>& band,
                std::size_t first_element, std::size_t width) {
    const bool fits = row.largest_exponent() + band.largest_exponent() <= most_product_exponent;
    const TileSums tile =
        fits ? sum_in_lanes({row.values(), band.values(), row.exponents(), band.exponents(),
                             row.has_flushed() || band.has_flushed()})
             : TileSums{};
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t lane = column % lane_count<float>;
      const LaneFindings& found = tile.findings[column / lane_count<float>];
      const float sum = tile.sums[column / lane_count<float>][lane];
      const bool overflows = found.overflow[lane] != 0;
      // Only an infinity can give birth to a NaN.
      const bool may_be_born =
          std::isnan(sum) && (overflows || row.has_infinity() || band.has_infinity());
      auto word = std::isnan(sum) ? device_nan : std::bit_cast<std::uint32_t>(sum);
      if (!fits || found.undecided[lane] != 0 || (may_be_born && is_open(Flags::invalid)) ||
          (found.lost[lane] != 0 && is_open(Flags::inexact)) ||
          (found.lost_when_tiny[lane] != 0 && is_open(Flags::underflow))) {
        const Rounded exact = sum_on_device(contraction_, rule_, first_element + column);
        word = static_cast<std::uint32_t>(exact.word.low());
        flags_ |= exact.flags;
      } else if (overflows) {
        flags_ |= Flags::overflow | Flags::inexact;
      }
      std::memcpy(result_ + ((first_element + column) * sizeof word), &word, sizeof word);
    }
  }

  const Contraction& contraction_;
  const DeviceRule& rule_;
  LaneSteps<Kind, false> quiet_;
  LaneSteps<Kind, true> watchful_;
  std::byte* result_;
  Flags& flags_;
};

}  // namespace

bool contract_on_device(const Contraction& contraction, const DeviceRule& rule, std::byte* result,
                        Flags& flags) {
  using enum MatrixUnit::Step;
  if (contraction.lhs.terms.size() > most_device_terms) {
    return false;
  }
  if (rule.unit.step == fused) {
    DeviceProduct<fused>{contraction, rule, result, flags}.run();
  } else if (rule.unit.step == late) {
    DeviceProduct<late>{contraction, rule, result, flags}.run();
  } else {
    DeviceProduct<tree>{contraction, rule, result, flags}.run();
  }
  return true;
}

}  // namespace ulpscope::lanes
