// The worked values of the block formats, and the edges of their scales.

#include <cmath>
#include <limits>

#include "precision/plan.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using Values = std::vector<double>;

struct Quantised {
  Values values;
  Values elements;
};

Quantised quantised(const std::string& setting, const Tensor& x, const Indices& axes) {
  Arithmetic arithmetic;
  Quantised result;
  result.values =
      values_of(ops::quantise(arithmetic, x, *parse_precision("f32,operands=" + setting).operands,
                              axes, [&](const Tensor& /*scaled*/, const Tensor& elements) {
                                result.elements = values_of(elements);
                              }));
  return result;
}

Quantised quantised(const std::string& setting, const Values& values) {
  return quantised(setting, vector_of(formats::float32, values), {0});
}

TEST_CASE("MXFP4 gives (0.1, -1.3, 3.7) the scale 1/2, and clips the largest") {
  const auto [values, elements] = quantised("mxfp4", {0.1, -1.3, 3.7});
  CHECK(Values(elements.begin(), elements.begin() + 3) == Values{0, -3, 6});
  CHECK(values == Values{0, -1.5, 3});
  CHECK(quantised("mxfp4,scale=up", {0.1, -1.3, 3.7}).values == Values{0, -1.5, 4});
  CHECK(quantised("mxfp4,scale=up", {0.25, 3}).values == Values{0.25, 3});
}

TEST_CASE("each block of 32 along the summed axis has its own scale") {
  Values values(66, 0x1p-20);
  values[0] = 64;
  const Values got = quantised("mxfp4", numbers(formats::float32, {33, 2}, values), {0}).values;
  for (std::size_t i = 1; i < got.size(); ++i) {
    const bool shares_block_with_outlier = i % 2 == 0 && i < 64;
    CHECK(got[i] == (shares_block_with_outlier ? 0 : 0x1p-20));
  }
}

TEST_CASE("an MX scale stops at 2^-127, and an infinity makes its block NaN") {
  CHECK(quantised("mxfp4", {0x1p-128, 0x1p-130}).values == Values{0x1p-128, 0});
  CHECK(quantised("mxfp8", {0, 0}).values == Values{0, 0});
  CHECK(std::isnan(quantised("mxfp4", {1, std::numeric_limits<double>::infinity()}).values[0]));
}

TEST_CASE("NVFP4 gives (3, -1, 0.25) under a largest value of 10 the elements (6, -2, 0.5)") {
  Values given(17, 0);
  given[0] = 3;
  given[1] = -1;
  given[2] = 0.25;
  given[16] = 10;
  const auto [values, elements] = quantised("nvfp4", given);
  CHECK(Values(elements.begin(), elements.begin() + 3) == Values{6, -2, 0.5});
  // The block's scale is 128, and the tensor's has the word 0x3b73cf3e.
  CHECK(values[0] == 6 * 128 * std::bit_cast<float>(0x3b73cf3eU));
  given[3] = std::numeric_limits<double>::quiet_NaN();
  CHECK(fault_of([&] { quantised("nvfp4", given); })->code == codes::domain_error);
}

TEST_CASE(
    "a scale puts the largest value of the tensor, or of each line, at the format's largest") {
  const Tensor x = numbers(formats::float32, {2, 2}, {12, 1, 3, 0.25});
  CHECK(quantised("e2m1,scale=tensor", x, {1}).values == Values{12, 1, 3, 0});
  CHECK(quantised("e2m1,scale=channel", x, {1}).values == Values{12, 1, 3, 0.25});
  CHECK(quantised("e2m1,scale=0.5", x, {1}).values == Values{3, 1, 3, 0.25});
  CHECK(quantised("e4m3,scale=tensor", {0, 0}).values == Values{0, 0});
}

}  // namespace
}  // namespace ulpscope::testing
