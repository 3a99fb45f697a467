// A bound that was a little too tight would give a wrong word too seldom for samples to find.

#include "tensor/lanes/estimates.hpp"

#include <bit>
#include <cmath>

#include "number/cast.hpp"
#include "tensor/fixtures.hpp"

namespace ulpscope::testing {
namespace {

void check_bound(scalar::Function function, lanes::estimates::V (*estimate)(lanes::estimates::V),
                 int top_exponent) {
  constexpr Format wide = formats::float64;
  constexpr Format widest_narrow{9, 24, 255, Encoding::ieee};
  Sampler sampler;
  for (int i = 0; i < sample_count(4000); ++i) {
    const int exponent = sampler.pick({sampler.between(-3, 1), sampler.between(-200, top_exponent),
                                       sampler.between(0, top_exponent)});
    const double x = scalar::to_double(widest_narrow, sampler.word_near(widest_narrow, exponent));
    const Word word{std::bit_cast<std::uint64_t>(x)};
    const Word rounded = scalar::evaluate(function, wide, word, Rounding::nearest_even).word;
    if (const double truth = scalar::to_double(wide, rounded); std::isnormal(truth)) {
      INFO("function ", std::to_underlying(function), " of ", word);
      REQUIRE(std::abs((estimate(lanes::splat(x))[0] / truth) - 1) < scalar::estimate_error / 4);
    }
  }
}

TEST_CASE("an estimate in lanes is within a quarter of its bound") {
  check_bound(scalar::Function::exp, lanes::estimates::exp, 8);
  check_bound(scalar::Function::logistic, lanes::estimates::logistic, 8);
  check_bound(scalar::Function::tanh, lanes::estimates::tanh, 8);
  check_bound(scalar::Function::log, lanes::estimates::log, 250);
  check_bound(scalar::Function::rsqrt, lanes::estimates::rsqrt, 250);
}

}  // namespace
}  // namespace ulpscope::testing
