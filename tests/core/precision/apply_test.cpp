#include "precision/apply.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "codecs/artifact/writer.hpp"
#include "codecs/files.hpp"
#include "support/argument_error.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using formats::bfloat16;
using formats::float32;

constexpr double infinity = std::numeric_limits<double>::infinity();

CheckedProgram planned(const CheckedProgram& program, std::string_view spelling,
                       const std::vector<std::string>& keep = {}) {
  Plan plan = parse_plan(spelling);
  plan.keep.append_range(keep);
  return apply_plan(program, plan).value();
}

Run run_under(std::string_view plan, const Graph& graph, const std::vector<Tensor>& arguments,
              const std::vector<std::string>& keep = {}) {
  return interpret(planned(graph.checked(), plan, keep), arguments).value();
}

double sum_under(std::string_view plan, const std::vector<double>& terms) {
  Graph graph;
  graph.add("sum", {graph.constant(vector_of(float32, terms))}, {float32, {}});
  return values_of(run_under(plan, graph, {}).outputs[0])[0];
}

std::vector<double> stored_under(std::string_view plan, const std::vector<double>& values) {
  Graph graph;
  graph.input({float32, {std::ssize(values)}});
  return values_of(run_under(plan, graph, {vector_of(float32, values)}).outputs[0]);
}

TEST_CASE("4096 ones add up as the format, the accumulator and the order allow") {
  const std::vector ones(4096, 1.0);
  CHECK(sum_under("bf16", ones) == 256);
  CHECK(sum_under("bf16,compute=f32", ones) == 4096);
  CHECK(sum_under("bf16,accumulate=f16", ones) == 2048);
  CHECK(sum_under("f32,accumulate=e5m2", ones) == 8);
  CHECK(sum_under("e4m3,order=blocks:64", ones) == 256);
  CHECK(sum_under("e5m2,order=blocks:64", ones) == 64);
  CHECK(sum_under("e5m2,order=pairwise", ones) == 4096);
  CHECK(std::isnan(sum_under("e4m3,order=pairwise", ones)));
  CHECK(sum_under("e4m3,order=pairwise,saturate", ones) == 448);
  CHECK(sum_under("bf16,order=reverse", {256, 1, 1}) == 258);
  CHECK(sum_under("bf16,round=up", {256, 1, 1}) == 260);
}

TEST_CASE("each way to round picks its neighbour") {
  using Values = std::vector<double>;
  const Values x{257, -257, 259, 258};
  CHECK(stored_under("bf16", x) == Values{256, -256, 260, 258});
  CHECK(stored_under("bf16,round=zero", x) == Values{256, -256, 258, 258});
  CHECK(stored_under("bf16,round=up", x) == Values{258, -256, 260, 258});
  CHECK(stored_under("bf16,round=down", x) == Values{256, -258, 258, 258});
  CHECK(stored_under("bf16,round=away", x) == Values{258, -258, 260, 258});
  CHECK(stored_under("bf16,round=odd", x) == Values{258, -258, 258, 258});
  CHECK(stored_under("e4m3,round=odd", {450, 1e9}) == Values{448, 448});
  CHECK(stored_under("f16,saturate", {7e4, -infinity}) == Values{65504, -65504});
  CHECK(stored_under("f16,flush", {0x1p-15, 0x1p-14 - 0x1p-30}) == Values{0, 0x1p-14});
}

TEST_CASE("saturation leaves a division by zero alone") {
  Graph graph;
  graph.add("inv", {graph.input({float32, {2}})});
  const Run run = run_under("f16,saturate", graph, {vector_of(float32, {0, 0x1p-24})});
  CHECK(values_of(run.outputs[0]) == std::vector{infinity, 65504.0});
}

TEST_CASE("stochastic rounding is unbiased, and repeats from its seed") {
  // Each goes up by 2^-7 with probability 1/8, so the count is 1250 with a deviation of 33.
  const std::vector values(10'000, 1 + 0x1p-10);
  const auto first = stored_under("bf16,round=stochastic,seed=1", values);
  CHECK(std::abs(std::ranges::count(first, 1 + 0x1p-7) - 1250) < 4 * 33);
  CHECK(first == stored_under("bf16,round=stochastic,seed=1", values));
  CHECK(first != stored_under("bf16,round=stochastic,seed=2", values));

  // 512 such updates of a weight of 1 end at 1.5, with a deviation of 0.0585.
  std::vector updates(513, 0x1p-10);
  updates[0] = 1;
  CHECK(std::abs(sum_under("bf16,round=stochastic", updates) - 1.5) < 4 * 0.0585);
}

TEST_CASE("keeping one node wide redraws no other") {
  Graph graph;
  const NodeId x = graph.input({float32, {100}});
  graph.add("exp", {x});
  graph.add("sin", {x});
  std::mt19937 generator{1};
  const std::vector arguments{float32s({100}, random_floats(generator, 100))};
  const char* const plan = "bf16,compute=f32,round=stochastic";
  CHECK(run_under(plan, graph, arguments).outputs ==
        run_under(plan, graph, arguments, {"1"}).outputs);
}

TEST_CASE("a kept node hands its result unrounded to kept nodes alone") {
  Graph graph;
  const NodeId big = graph.constant(vector_of(float32, {256}));
  const NodeId sum = graph.add("add", {big, graph.constant(vector_of(float32, {1 + 0x1p-9}))});
  graph.add("sub", {sum, big});
  const auto result = [&](const std::vector<std::string>& keep) {
    return values_of(run_under("bf16,compute=f32", graph, {}, keep).outputs[0])[0];
  };
  CHECK(result({}) == 0);
  CHECK(result({"2"}) == 0);
  CHECK(result({"2", "3"}) == 1);
  CHECK(result({"1", "2", "3"}) == 1 + 0x1p-9);
  CHECK_THROWS_AS(result({"9"}), ArgumentError);
}

TEST_CASE("a kept node reads its own weights rounded, unless they are kept too") {
  Graph graph;
  graph.add("linear", {graph.constant(vector_of(float32, {1}))}, {float32, {1}}, {},
            {{"weight", {numbers(float32, {1, 1}, {257})}}, {"bias", {vector_of(float32, {0})}}});
  CHECK(shown(run_under("bf16", graph, {}, {"1"}).outputs[0]) == "256");
  CHECK(shown(run_under("bf16", graph, {}, {"1", "1.weight"}).outputs[0]) == "257");
}

TEST_CASE("under the file's own types, compute only widens the inside of narrower nodes") {
  Graph graph;
  graph.add("sum", {graph.constant(vector_of(bfloat16, {256, 1, 1, 0.5}))}, {bfloat16, {}});
  CHECK(run_under("declared,compute=f32", graph, {}).outputs[0] == numbers(bfloat16, {}, {258}));
  CHECK(run_under("declared,compute=e5m2", graph, {}).outputs[0] == numbers(bfloat16, {}, {256}));
}

TEST_CASE("the identity of a reduction is not rounded to a NaN") {
  Graph graph;
  const NodeId x = graph.constant(vector_of(float32, {-3, -2}));
  graph.add("ulpscope.reduce", {x, graph.constant(numbers(float32, {}, {-infinity}))},
            {float32, {}}, {{"dimensions", Indices{0}}, {"combiner", std::string{"maximum"}}});
  for (const char* const plan : {"e4m3", "e4m3,compute=f32", "e2m1"}) {
    CHECK(shown(run_under(plan, graph, {}).outputs[0]) == "-2");
  }
}

TEST_CASE("a bit cast keeps its declared types") {
  Graph graph;
  graph.add("ulpscope.bitcast", {graph.constant(vector_of(float32, {257}))},
            {IntegerFormat{.is_signed = false, .width = 32}, {1}});
  CHECK(run_under("bf16", graph, {}).outputs[0].at(0) == Word{0x43800000});
}

/// A convolution, a norm, two kinds of product, a softmax and a reduction with a body.
CheckedProgram network(std::mt19937& generator) {
  const auto weight = [&](const Shape& shape) {
    return Weight{float32s(shape, random_floats(generator, shape.element_count()))};
  };
  Graph graph;
  const Attributes geometry{{"spatial_rank", Index{1}},    {"kernel", Indices{2}},
                            {"stride", Indices{1}},        {"padding", Indices{1}},
                            {"padding_after", Indices{0}}, {"dilation", Indices{1}},
                            {"groups", Index{1}},          {"channel_axis", Index{0}},
                            {"in_channels", Index{3}},     {"out_channels", Index{4}}};
  NodeId x = graph.add("conv", {graph.input({float32, {3, 40}})}, {float32, {4, 40}}, geometry,
                       {{"weight", weight({4, 3, 2})}, {"bias", weight({4})}});
  x = graph.add("layernorm", {x}, {float32, {4, 40}}, {{"axis", Index{1}}});
  x = graph.add("matmul", {x, graph.constant(weight({40, 6}).value)}, {float32, {4, 6}});
  x = graph.add("linear", {x}, {float32, {4, 5}}, {},
                {{"weight", weight({5, 6})}, {"bias", weight({5})}});
  const NodeId powers = graph.add("exp", {x});
  const NodeId shares = graph.add("softmax", {x}, {float32, {4, 5}}, {{"axis", Index{1}}});

  Graph body;
  const NodeId total = body.input({float32, {}});
  body.add("add", {total, body.add("sin", {body.input({float32, {}})})});
  const NodeId folded =
      graph.add("ulpscope.reduce", {shares, graph.constant(numbers(float32, {}, {0}))},
                {float32, {4}}, {{"dimensions", Indices{1}}, {"body", body.checked().as_region()}});
  const NodeId mean =
      graph.add("reduce_mean", {x}, {float32, {}}, {{"axes", Indices{0, 1}}, {"keepdim", false}});
  const NodeId noise = graph.add("rand_uniform", {}, {float32, {3}}, {{"seed", Index{5}}});
  return graph.checked({powers, shares, folded, mean, noise});
}

TEST_CASE("every kind of setting changes the bits, and its saved artifact gives the same ones") {
  std::mt19937 generator{2};
  const CheckedProgram program = network(generator);
  const std::vector arguments{float32s({3, 40}, random_floats(generator, 120))};
  std::vector<std::vector<Tensor>> seen;
  for (const std::string plan :
       {"declared",
        "f16",
        "e6m7,bias=20,encoding=finite",
        "f16,compute=f32",
        "f16,accumulate=f32",
        "f32,accumulate=bf16",
        "f16,order=reverse",
        "f16,order=pairwise",
        "f16,order=blocks:4",
        "f16,round=zero",
        "f16,round=up",
        "f16,round=down",
        "f16,round=away",
        "f16,round=odd",
        "f16,round=stochastic",
        "f16,round=stochastic,seed=1",
        "f16,saturate",
        "f16,flush",
        "f32,operands=e4m3",
        "f32,operands=e4m3,scale=tensor",
        "f32,operands=e4m3,scale=channel",
        "f32,operands=e4m3,scale=0.03,saturate",
        "f32,weights=e4m3",
        "f32,weights=mxfp4",
        "f32,operands=mxfp6",
        "mxfp8,element=e5m2",
        "mxfp4,scale=up",
        "autocast-float16",
        "autocast-bfloat16",
        "tf32-matmul",
        "fp8",
        "mxfp8",
        "mxfp4",
        "nvfp4",
        R"({"format": "ulpscope.plan.v1", "plan": "f16", "keep": ["1", "1.weight", "2"]})",
        R"({"format": "ulpscope.plan.v1", "plan": "f16",
               "nodes": [{"operator": "matmul", "plan": "bf16,order=reverse"}]})"}) {
    CAPTURE(plan);
    const CheckedProgram rewritten = planned(program, plan);
    const Run run = interpret(rewritten, arguments).value();
    CHECK(!std::ranges::contains(seen, run.outputs));
    seen.push_back(run.outputs);

    const auto saved = read_model(artifact::write(rewritten));
    for (const Run& other : {interpret(saved->model().program.value(), arguments).value(),
                             interpret(rewritten, arguments, Path::exact).value()}) {
      CHECK(other.outputs == run.outputs);
      CHECK(other.flags() == run.flags());
    }
  }
}

TEST_CASE("autocast narrows products, widens what is on its list, and promotes the rest") {
  Graph graph;
  const NodeId x = graph.input({float32, {2, 2}});
  const NodeId product = graph.add("matmul", {x, x});
  const NodeId follows = graph.add("relu", {product});
  const NodeId listed = graph.add("softmax", {product}, {float32, {2, 2}}, {{"axis", Index{1}}});
  const NodeId promoted = graph.add("add", {follows, x});
  const CheckedProgram program =
      planned(graph.checked({product, follows, listed, promoted}), "autocast-bfloat16");
  std::vector<std::string> types;
  for (const NodeId output : program->outputs) {
    types.push_back(to_text(program->nodes[output].type.element));
  }
  CHECK(types == std::vector<std::string>{"bfloat16", "bfloat16", "float32", "float32"});
}

}  // namespace
}  // namespace ulpscope::testing
