// Work that is cut into parts for a host's threads, against the same work done whole.

#include "support/host.hpp"
#include "tensor/fixtures.hpp"

namespace ulpscope::testing {
namespace {

/// It does the last part first, which shows any that leans on the one before.
class BackwardHost final : public Host {
 public:
  [[nodiscard]] std::size_t thread_count() const override { return 3; }
  void share(std::size_t count, const Part& part) override {
    ++shared;
    while (count-- > 0) {
      part(count);
    }
  }
  void poll() override {}

  int shared = 0;
};

void require_same_in_parts(const std::function<Tensor(Arithmetic&)>& compute,
                           const ArithmeticSettings& settings = {}) {
  Arithmetic alone{settings};
  const Tensor expected = compute(alone);
  BackwardHost host;
  Arithmetic in_parts{settings};
  const bool is_same = compute(in_parts) == expected;
  CHECK(is_same);
  CHECK(in_parts.flags() == alone.flags());
  CHECK(host.shared > 0);
}

TEST_CASE("a product is the same when cut by batches, rows or columns") {
  Sampler sampler;
  const auto next = [&] { return sampler.word_near(formats::float32, sampler.between(-2, 2)); };
  for (const Shape& sizes : {Shape{4, 30, 31}, Shape{1, 101, 35}, Shape{2, 17, 101}}) {
    const Tensor lhs = generate(formats::float32, {sizes[0], sizes[1], 1000}, next);
    const Tensor rhs = generate(formats::float32, {sizes[0], sizes[2], 1000}, next);
    require_same_in_parts([&](Arithmetic& each) { return each.contract(lhs, rhs, 1, 1); });
  }
}

TEST_CASE("an elementwise operation is the same in parts, and so are its draws") {
  Sampler sampler;
  const auto next = [&] { return sampler.word_near(formats::float16, sampler.between(-9, 9)); };
  const Tensor x = scattered(sampler, generate(formats::float16, {1, 7, 14'101}, next));
  const Tensor y = generate(formats::float16, {14'101}, next);
  const auto multiply = [&](Arithmetic& each) { return each.multiply(x, y); };
  require_same_in_parts(multiply);
  require_same_in_parts(multiply, {.rounding = {.choice = RoundingRule::Choice::stochastic}});
}

}  // namespace
}  // namespace ulpscope::testing
