#include "support/spelling.hpp"

#include <doctest/doctest.h>

namespace ulpscope {
namespace {

TEST_CASE("a slip, another case or a stem finds its name, and an unrelated word finds none") {
  const std::vector<std::string> names{"matmul", "mul_elem", "softmax"};
  CHECK(nearest_spelling("sofmax", names) == "softmax");
  CHECK(nearest_spelling("MatMul", names) == "matmul");
  CHECK(nearest_spelling("mul", names) == "mul_elem");
  CHECK(nearest_spelling("smu", {"sin", "sum"}) == "sum");
  CHECK_FALSE(nearest_spelling("convolution", names));
  CHECK_FALSE(nearest_spelling("", names));
}

}  // namespace
}  // namespace ulpscope
