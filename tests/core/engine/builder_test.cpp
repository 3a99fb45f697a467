#include "engine/steps.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

struct Building {
  Diagnostics diagnostics;
  Builder builder{std::make_shared<Origins>(Origins{{.name = "n", .kind = "Step"}}), diagnostics};
};

TEST_CASE_FIXTURE(Building, "the folder computes at the declared types, however deep the graph") {
  const NodeId one = builder.constant(numbers(formats::float16, {}, {1}));
  NodeId total = one;
  for (int i = 0; i < 30'000; ++i) {
    total = builder.add("add", {total, one});
  }
  CHECK(builder.is_constant(total));
  CHECK(shown(builder.value_of(total).value()) == "2048");
}

TEST_CASE_FIXTURE(Building, "only the arguments that the folder looked at are assumed") {
  const Tensor value = float32s({2}, {1, 2});
  const NodeId seen = builder.input(value.type(), value);
  const NodeId unseen = builder.input(value.type(), value);
  const NodeId unknown = builder.input(value.type());
  CHECK(!builder.value_of(builder.add("add", {unseen, unknown})));
  CHECK(shown(builder.value_of(builder.add("neg", {seen})).value()) == "-1 -2");

  const CheckedProgram program = std::move(builder).finish({unseen}).value();
  const Tensor other = float32s({2}, {1, 3});
  CHECK(check_arguments(program, std::vector{value, other, other}).empty());
  CHECK(check_arguments(program, std::vector{other, value, value}).size() == 1);
}

TEST_CASE_FIXTURE(Building, "a shape is inferred, and operands that do not fit are a fault") {
  const NodeId x = builder.input({formats::float32, {2, 3}});
  CHECK(builder.shape_of(steps::dot(builder, x, x, {{0}, {0}})) == Shape{3, 3});
  const auto fault = fault_of([&] { steps::dot(builder, x, x, {{0}, {1}}); });
  CHECK(fault.value().code == codes::shape_mismatch);
  CHECK(fault->message.starts_with("Step"));
  CHECK(diagnostics.empty());
}

}  // namespace
}  // namespace ulpscope::testing
