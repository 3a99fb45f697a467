#include "support/figures.hpp"

#include <doctest/doctest.h>

namespace ulpscope {
namespace {

TEST_CASE("figures read as people write them") {
  CHECK(grouped(-1234567) == "-1,234,567");
  CHECK(grouped(123) == "123");
  CHECK(figure(65504) == "65,504");
  CHECK(figure(999.7) == "1,000");
  CHECK(figure(0.12345) == "0.123");
  CHECK(figure(1e-8) == "1e-8");
  CHECK(figure(1e12) == "1e12");
  CHECK(proportion(0.3244) == "32%");
  CHECK(proportion(0.999) == "99.9%");
  CHECK(proportion(6e-7) == "6e-7");
  CHECK(proportion(14) == "14 times its size");
}

}  // namespace
}  // namespace ulpscope
