// Small models with one planted fault each.

#include "analysis/cause.hpp"

#include <cmath>

#include "analysis/verdict/error_limit.hpp"
#include "analysis/warnings.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using formats::float32;
using Kind = Cause::Kind;

/// One plan on a model with no inputs, against float64.
struct Trial {
  Trial(const Graph& graph, std::string_view plan)
      : program{graph.checked()},
        reference{apply_treatments(program, treatments_of(*program, parse_plan("f64"))).value()},
        column{Column::of(program, treatments_of(*program, parse_plan(plan)))} {
    measure_columns(reference, {&column, 1}, SampleOutputs(1));
  }

  [[nodiscard]] double error() const {
    return largest_error(column.outputs[0], reference.outputs[0]);
  }

  [[nodiscard]] Cause cause(double limit = 0.01) const {
    REQUIRE(error() > limit);
    const Gauge gauge = [this](std::span<const Tensor> outputs) {
      return Damage{.error = largest_error(outputs, reference.outputs[0])};
    };
    Inquiry inquiry{program, reference, column, {}, gauge, {}};
    return find_cause(inquiry, limit);
  }

  CheckedProgram program;
  Reference reference;
  Column column;
};

NodeId vector(Graph& graph, const std::vector<double>& values) {
  return graph.constant(vector_of(float32, values));
}

NodeId softmax(Graph& graph, NodeId x, Index length) {
  return graph.add("softmax", {x}, {float32, {length}}, {{"axis", Index{0}}});
}

TEST_CASE("an overflow is blamed where it happens, and a harmless one before it is a warning") {
  Graph graph;
  const NodeId masked =
      graph.add("mul_elem", {vector(graph, {0, -300, 0}), vector(graph, {1, 300, 1})});
  const NodeId shares = softmax(graph, masked, 3);
  const NodeId x = vector(graph, {300, 200, 1});
  const NodeId square = graph.add("mul_elem", {x, x});
  const NodeId symptom = softmax(graph, graph.add("relu", {square}), 3);
  graph.add("add", {symptom, shares});

  const Trial trial{graph, "f16,compute=f32"};
  const Cause cause = trial.cause();
  CHECK(cause.kind == Kind::overflow);
  CHECK(cause.message ==
        "Node 5 (mul_elem) overflows float16: 1 of 3 values passes 65,504, at 90,000. "
        "That leads to NaN in node 7 (softmax).");
  CHECK(cause.affected == std::vector<OriginId>{6, symptom, 8});
  CHECK(codes_of(overflow_warnings(*trial.program->origins, trial.column, false, cause)) ==
        std::vector<std::string>{"other-overflow@2"});

  const NodeStatistics& node = trial.column.nodes[square];
  CHECK(node.result.overflowed == 1);
  CHECK(*node.result.headroom() == doctest::Approx(std::log2(65504.0 / 90000)));
  CHECK(node.exponents.first == 0);
  CHECK(node.exponents.counts.size() == 17);
  CHECK(trial.column.nodes[6].made.relative_error() == 0);
}

TEST_CASE("an overflow that leaves no NaN is found too") {
  Graph graph;
  const NodeId x = vector(graph, {300, 2});
  const NodeId square = graph.add("mul_elem", {x, x});
  const NodeId scaled = graph.add("mul_elem", {x, graph.add("rsqrt", {square})});
  const Cause cause = Trial{graph, "f16,compute=f32"}.cause();
  CHECK(cause.origin == square);
  CHECK(cause.shows_in == scaled);
  CHECK(cause.message.ends_with("the output is off by 71%."));
}

TEST_CASE("an epsilon that becomes zero is blamed only where that does harm") {
  Graph graph;
  const auto normalised = [&](const std::vector<double>& values) {
    const NodeId x = vector(graph, values);
    return graph.add("div", {x, graph.add("add", {x, vector(graph, {1e-8, 1e-8})})});
  };
  const NodeId healthy = normalised({1, 2});
  graph.add("add", {healthy, normalised({0, 2})});
  const Trial trial{graph, "f16,compute=f32"};
  CHECK(trial.cause().kind == Kind::underflow);
  CHECK(trial.cause().origin == 5);
  CHECK(codes_of(stored_value_warnings(*trial.program, trial.column)) ==
        std::vector<std::string>{"constant-vanishes@1"});
}

TEST_CASE("a NaN born of cancellation is traced to the rounding behind it") {
  Graph graph;
  const NodeId x = vector(graph, {17});
  // 289 rounds down to 288, and less 288.5 would have stayed positive.
  const NodeId square = graph.add("mul_elem", {x, x});
  const NodeId less = graph.add("sub", {square, vector(graph, {288})});
  const NodeId root = graph.add("rsqrt", {graph.add("sub", {less, vector(graph, {0.5})})});
  const Cause cause = Trial{graph, "bf16,compute=f32"}.cause();
  CHECK(cause.kind == Kind::invalid);
  CHECK(cause.origin == root);
  CHECK(cause.runners_up.at(0).origin == square);
}

TEST_CASE(
    "the rounding that matters is blamed, and not the largest, nor a node that passes it on") {
  std::mt19937 generator{1};
  Graph graph;
  const NodeId x = graph.constant(float32s({64}, random_floats(generator, 64)));
  const NodeId lifted =
      graph.add("add", {graph.add("sin", {x}), vector(graph, std::vector(64, 128.0))});
  graph.add("exp", {graph.add("tanh", {graph.add("cos", {graph.add("neg", {lifted})})})});
  const Trial trial{graph, "bf16,compute=f32"};
  const Cause cause = trial.cause(0.04);
  CHECK(cause.kind == Kind::precision);
  CHECK(cause.origin == lifted);
  CHECK(cause.message.contains("the format steps by 1)"));
  CHECK(cause.error_if_spared.value() < trial.error() / 10);
  CHECK(cause.runs < 30);
}

TEST_CASE("a rounding that makes a tie, and so turns a choice, is blamed") {
  Graph graph;
  const NodeId scores = vector(graph, {1.0001, 1.0003});
  graph.add("top_k_mask", {scores}, {float32, {2}}, {{"k", Index{1}}});
  CHECK(Trial{graph, "f16"}.cause().origin == scores);
}

TEST_CASE("error that is spread evenly is blamed on no one node") {
  std::mt19937 generator{2};
  Graph graph;
  NodeId x = graph.constant(float32s({256}, random_floats(generator, 256)));
  for (int i = 0; i < 30; ++i) {
    x = graph.add("mul_elem", {x, vector(graph, std::vector(256, i % 2 == 0 ? 1.375 : 0.6875))});
  }
  const Cause cause = Trial{graph, "bf16,compute=f32"}.cause(0.001);
  CHECK(cause.kind == Kind::spread);
  CHECK(!cause.origin);
  CHECK(cause.runs < 30);
}

TEST_CASE("of errors that turn a choice only together, sparing one is enough") {
  Graph graph;
  // Either rounding alone leaves the second score ahead.
  const NodeId first = vector(graph, {0.9999});
  const NodeId scores =
      graph.add("concat", {first, vector(graph, {1.0003})}, {float32, {2}}, {{"axis", Index{0}}});
  const NodeId choice = graph.add("top_k_mask", {scores}, {float32, {2}}, {{"k", Index{1}}});
  const Cause cause = Trial{graph, "f16"}.cause();
  CHECK(cause.kind == Kind::precision);
  CHECK(cause.error_if_spared == 0.0);
  CHECK(cause.story.value().origin == choice);
}

/// Three layers. The middle one reads `factor` times its usual input in one channel, which it
/// weighs by `weight`.
Graph layers_with_outlier(double factor, double weight) {
  constexpr Index width = 32;
  const Shape square{width, width};
  std::mt19937 generator{3};
  Graph graph;
  const auto matrix = [&](double first_row) {
    std::vector<float> values = random_floats(generator, width * width);
    for (Index i = 0; i < width * width; ++i) {
      values[i] *= static_cast<float>(i < width ? first_row / 8 : 1.0 / 8);
    }
    return graph.constant(float32s(square, values));
  };
  const NodeId x = graph.constant(float32s(square, random_floats(generator, width * width)));
  const NodeId first = graph.add("matmul", {x, matrix(1)});
  std::vector gains(width * width, 1.0);
  for (Index row = 0; row < width; ++row) {
    gains[row * width] = factor;
  }
  const NodeId gained =
      graph.add("mul_elem", {first, graph.constant(numbers(float32, square, gains))});
  const NodeId middle = graph.add("matmul", {gained, matrix(weight)});
  graph.add("matmul", {graph.add("tanh", {middle}), matrix(1)});
  return graph;
}

constexpr OriginId middle_layer = 6;

TEST_CASE("a healthy model stays within the default limit of each common plan") {
  for (const char* const plan : {"f32", "bf16,compute=f32", "f16,compute=f32", "fp8", "mxfp8"}) {
    const Trial trial{layers_with_outlier(1, 1), plan};
    CHECK(trial.error() < usual_error(least_precision(*trial.program, trial.column.treatments)));
  }
  CHECK(usual_error(formats::float16.precision()) == 0.01);
  CHECK(usual_error(formats::bfloat16.precision()) == 0.05);
}

TEST_CASE("fp8: clipping under a fixed scale") {
  // The scale was calibrated for values of up to 4.48, and one channel now reaches about 100.
  const Cause cause = Trial{layers_with_outlier(50, 0.5), "fp8,scale=0.01"}.cause(0.2);
  CHECK(cause.kind == Kind::overflow);
  CHECK(cause.origin == middle_layer);
  CHECK(cause.message.contains("are clipped by float8_e4m3fn"));
}

TEST_CASE("fp8: an outlier that zeroes its neighbours") {
  const Graph graph = layers_with_outlier(1e6, 0);
  const Cause cause = Trial{graph, "fp8"}.cause(0.2);
  CHECK(cause.kind == Kind::underflow);
  CHECK(cause.origin == middle_layer);
  CHECK(cause.message.contains("their largest values set the scale"));
}

TEST_CASE("a refusal stops its own column, and is its finding") {
  Graph graph;
  graph.add("log", {vector(graph, {1e-10})});
  const Trial trial{graph, "f16"};
  CHECK(trial.reference.outputs.size() == 1);
  const Cause cause = cause_of_refusal(*trial.program->origins, trial.column.refusal.value());
  CHECK(cause.kind == Kind::refused);
  CHECK(cause.origin == 1);
}

TEST_CASE("an overflow in a branch that is not taken is no finding") {
  Graph graph;
  const NodeId x = vector(graph, {300});
  const NodeId square = graph.add("mul_elem", {x, x});
  const NodeId choice = graph.constant(numbers(ElementType::boolean(), {}, {0}));
  graph.add("ulpscope.branch", {choice, square, x}, {float32, {1}});
  const Trial trial{graph, "f16"};
  CHECK(trial.error() == 0);
  CHECK(!trial.column.nodes[square].overflows());
}

}  // namespace
}  // namespace ulpscope::testing
