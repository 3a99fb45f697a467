// A device's sums: worked values, and the lanes against the exact code.

#include "number/cast.hpp"
#include "tensor/devices/table.hpp"
#include "tensor/fixtures.hpp"

namespace ulpscope::testing {
namespace {

struct DeviceDot {
  double value;
  Flags flags;
};

DeviceDot dot_on(std::string_view device, const Format& format,
                 const std::vector<std::array<double, 2>>& pairs) {
  std::array<std::vector<Word>, 2> words;
  for (const auto& [lhs, rhs] : pairs) {
    words[0].push_back(scalar::from_double(format, lhs));
    words[1].push_back(scalar::from_double(format, rhs));
  }
  Arithmetic arithmetic{{.device = *device_rule(device, format, formats::float32, 0)}, Path::exact};
  const Tensor sum =
      arithmetic.contract_on_device(vector_of(format, words[0]), vector_of(format, words[1]), 0, 1);
  return {scalar::to_double(formats::float32, sum.at(0)), arithmetic.flags()};
}

TEST_CASE("beside products of 2^24, each device keeps its own share of 1.75") {
  const std::vector<std::array<double, 2>> pairs{{4096, 4096}, {4096, -4096}, {1, 1.75}};
  CHECK(dot_on("v100", formats::float16, pairs).value == 0);
  CHECK(dot_on("a100", formats::float16, pairs).value == 1);
  CHECK(dot_on("h100", formats::float16, pairs).value == 1.5);
  CHECK(dot_on("mi250x", formats::float16, pairs).value == 1.75);
  CHECK(dot_on("v100", formats::float16, pairs).flags == (Flags::inexact | Flags::underflow));
  CHECK(dot_on("mi250x", formats::float16, pairs).flags == Flags::none);
}

TEST_CASE("a step is exact if what it cuts off cancels") {
  const DeviceDot sum = dot_on("v100", formats::float16, {{4096, 4096}, {1, 0.5}, {1, -0.5}});
  CHECK(sum.value == 0x1p24);
  CHECK(sum.flags == Flags::none);
}

TEST_CASE("a device's rounding toward zero overflows to an infinity") {
  const DeviceDot sum = dot_on("a100", formats::bfloat16, {{0x1p64, 0x1p64}});
  CHECK(std::isinf(sum.value));
  CHECK(sum.flags == (Flags::overflow | Flags::inexact));
}

/// Numbers of about 2^exponent or up to `spread` binades less, some of them short or special.
Tensor draw_factors(Sampler& sampler, const Format& format, const Shape& shape, int exponent) {
  const int spread = sampler.pick({0, 3, 12, 30});
  const int rarity = sampler.pick({20, 1000, 100000, 100000});
  const int zeros = sampler.pick({2, 10, 1000});
  const int dropped = sampler.pick({0, 0, format.fraction_bits - 1, format.fraction_bits});
  return generate(format, shape, [&] {
    if (sampler.one_in(rarity)) {
      return sampler.pick({sampler.word(format), format.beyond(sampler.one_in(2))});
    }
    if (sampler.one_in(zeros)) {
      return format.zero(sampler.one_in(2));
    }
    return sampler.word_near(format, exponent - sampler.between(0, spread)) >> dropped << dropped;
  });
}

void check_unit(Sampler& sampler, const MatrixUnit& unit, const Shape& rows, Index columns) {
  const Format& format = unit.operands;
  const auto exponent = [&] {
    const int near_an_end = sampler.pick({format.min_exponent() + 1, format.max_exponent()});
    const int far = sampler.between(-70, 50);
    return std::clamp(sampler.pick({0, 0, 3, -8, -50, far, near_an_end}), format.least_exponent(),
                      format.max_exponent());
  };
  const Tensor lhs = draw_factors(sampler, format, rows, exponent());
  const Tensor rhs =
      scattered(sampler, draw_factors(sampler, format, rows.with(1, columns), exponent()));
  const DeviceRule rule{unit, Index{unit.block_length} * sampler.pick({0, 0, 1, 2})};
  require_same_paths(
      std::string{unit.device} + " " + to_text(format) + " " + to_text(unit.accumulator),
      [&](Arithmetic& arithmetic) { return arithmetic.contract_on_device(lhs, rhs, 1, 1); },
      draw_raised(sampler), {.device = rule});
}

TEST_CASE("every unit's lanes match on one sum, where no flag can hide another") {
  Sampler sampler;
  for (const Device& device : devices()) {
    for (const MatrixUnit& unit : units_of(device.name)) {
      for (int i = 0; i < sample_count(150); ++i) {
        const int terms = sampler.between(1, sampler.pick({3, (2 * unit.block_length) + 3}));
        check_unit(sampler, unit, {1, 1, terms}, 1);
      }
    }
  }
}

TEST_CASE("every unit's lanes match across bands, batches and runs") {
  Sampler sampler;
  for (const Device& device : devices()) {
    for (const MatrixUnit& unit : units_of(device.name)) {
      for (int i = 0; i < sample_count(6); ++i) {
        const Shape rows{1 + (i % 2), sampler.between(1, 3), sampler.between(1, 100)};
        check_unit(sampler, unit, rows, sampler.between(1, 18));
      }
    }
  }
}

TEST_CASE("a device's lanes match where the rows take several turns") {
  Sampler sampler;
  check_unit(sampler, units_of("h100")[0], {1, 17, 4100}, 1);
}

}  // namespace
}  // namespace ulpscope::testing
