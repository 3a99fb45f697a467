#include <cmath>
#include <limits>

#include "analysis/explanation.hpp"
#include "analysis/verdict/outputs.hpp"
#include "number/decimal.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using doctest::Approx;
using formats::float32;
using formats::float64;

constexpr double infinity = std::numeric_limits<double>::infinity();

Tensor quadruple(const char* decimal) {
  return Tensor::scalar(formats::float128,
                        parse_decimal(formats::float128, decimal, Rounding::nearest_even)->word);
}

TEST_CASE("a relative error holds at any scale") {
  for (const double scale : {1e-300, 1e-100, 1.0, 1e100, 1e300}) {
    const auto scaled = [&](double x, double y) {
      return vector_of(float64, {x * scale, y * scale});
    };
    CHECK(measure_distance(scaled(3, 5), scaled(3, 4)).relative_error() == Approx(0.2));
  }
  CHECK(measure_distance(vector_of(float32, {1, -infinity}), vector_of(float64, {1, -infinity}))
            .relative_error() == 0);
}

TEST_CASE("a wider reference shows the error of float64, and is finite beyond its range") {
  // The float64 nearest to 0.1 is 0.1000000000000000055511151231257827...
  CHECK(measure_distance(numbers(float64, {}, {0.1}), quadruple("0.1")).relative_error() * 1e17 ==
        Approx(5.5511151231));
  CHECK(measure_distance(quadruple("1e400"), quadruple("1e400")).is_finite());
}

/// Of a model that hands its input on.
OutputQuality quality_of(const Tensor& got, const Tensor& reference,
                         const std::optional<Tensor>& labels) {
  Graph graph;
  graph.add("detach", {graph.input(reference.type())});
  const Yardstick yardstick{
      RunnableProgram::of(graph.checked()).value(), {{reference}}, {{reference}}, SampleOutputs(1)};
  return measure_outputs({{got}}, yardstick, {0.01}, labels ? Labels{*labels, yardstick} : Labels{})
      .at(0);
}

TEST_CASE("an output has its ulps, its top classes and its accuracy") {
  const Tensor reference = numbers(float64, {2, 2}, {256, 257, 1, 0});
  const Tensor got = numbers(formats::bfloat16, {2, 2}, {256, 256, 1, 0});
  const Tensor labels = vector_of(IntegerFormat{.is_signed = true, .width = 64}, {0, 0});
  const OutputQuality quality = quality_of(got, reference, labels);
  CHECK(quality.largest_error == 1);
  CHECK(quality.largest_ulps == 0.5);
  CHECK(quality.correct_digits() == Approx(std::log10(std::hypot(256, 257, 1))));
  CHECK(quality.agreement() == 0.5);
  CHECK(quality.accuracy == 1);

  const Tensor image = Tensor::splat(float32, {1, 2, 2, 2}, Word{});
  CHECK(!quality_of(image, image, std::nullopt).agreement());
}

Explanation explained(const Graph& graph, std::string_view plan, Index element) {
  const CheckedProgram program = graph.checked();
  const Planned planned =
      apply_treatments(program, treatments_of(*program, parse_plan(plan))).value();
  const Explanation explanation =
      explain_element(*program, planned, {}, program->outputs[0], element);
  CHECK(explanation.value.word == interpret(planned.program, {})->outputs[0].at(element));
  CHECK(explanation.value.word == explanation.steps.back().step.result.word);
  return explanation;
}

std::vector<std::string> operations_of(const Explanation& explanation) {
  std::vector<std::string> names;
  for (const ExplainedStep& each : explanation.steps) {
    names.emplace_back(each.step.operation);
  }
  return names;
}

TEST_CASE("a rounding is told with its exact value, its neighbours and its loss") {
  Graph graph;
  graph.add("add", {graph.constant(vector_of(float32, {0, 256})),
                    graph.constant(vector_of(float32, {0, 1.5}))});
  const Explanation explanation = explained(graph, "bf16", 1);
  REQUIRE(explanation.operands.size() == 2);
  CHECK(explanation.operands[1].origin == 1);
  CHECK(explanation.operands[1].index == 1);
  const RoundingDetail rounding = *explanation.steps.at(0).rounding;
  CHECK(rounding.exact == "257.5");
  CHECK(rounding.below == Word{0x4380});
  CHECK(rounding.above == Word{0x4381});
  CHECK(rounding.loss == 0.5);
  CHECK(rounding.loss_in_ulps == 0.25);
  CHECK(operations_of(explained(graph, "bf16,compute=f32", 1)) ==
        std::vector<std::string>{"add", "cast"});
}

TEST_CASE("a running sum shows the term at which it stalls, however long it is") {
  Graph graph;
  graph.add("sum", {graph.constant(Tensor::splat(float32, {10'000}, float32.one()))},
            {float32, {}});
  const Explanation explanation = explained(graph, "bf16", 0);
  CHECK(explanation.stall->term == 256);
  CHECK(explanation.stall->sum.word == Word{0x4380});
  CHECK(explanation.stall->lost_terms == 10'000 - 256);
  CHECK(std::ssize(explanation.steps) + explanation.omitted_steps == 10'000);
  CHECK(!explained(graph, "bf16,order=pairwise", 0).stall);
  CHECK(explained(graph, "bf16,round=stochastic", 0).steps.size() > 1);
}

TEST_CASE("an element is followed through the half of a formula that it took") {
  Graph graph;
  graph.add("sigmoid", {graph.constant(vector_of(float32, {-1, 2, -1}))});
  using Names = std::vector<std::string>;
  CHECK(operations_of(explained(graph, "f16", 1)) == Names{"negate", "exp", "add", "divide"});
  const Explanation last = explained(graph, "f16", 2);
  CHECK(operations_of(last) == Names{"exp", "add", "divide"});
  CHECK(last.operands.at(0).index == 2);
  CHECK(last.steps[0].rounding->exact.starts_with("0.36787944"));
  CHECK(!last.steps[0].rounding->is_whole);
}

TEST_CASE("a product is told term by term, and a constant by its one rounding") {
  Graph graph;
  const NodeId x = graph.constant(numbers(float32, {2, 2}, {1, 2, 3, 0.1}));
  CHECK(explained(graph, "bf16", 3).steps.at(0).rounding->exact == "0.100000001490116119384765625");
  graph.add("matmul", {x, x});
  const Explanation explanation = explained(graph, "bf16", 2);
  CHECK(operations_of(explanation) ==
        std::vector<std::string>{"multiply", "add", "multiply", "add"});
  CHECK(explanation.steps[0].step.operands[0].word == Word{0x4040});
}

}  // namespace
}  // namespace ulpscope::testing
