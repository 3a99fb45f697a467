#include <limits>

#include "codecs/modules.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/writer.hpp"
#include "ops/quantise.hpp"

namespace ulpscope::testing {
namespace {

constexpr Format float32 = formats::float32;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

struct WrittenExample {
  std::string kind;
  std::vector<Shape> operands;
  Shape result;
  Attributes attributes;
  std::vector<std::pair<std::string, Shape>> weights;
  ArithmeticSettings arithmetic;
};

/// The kernel and its spelling in StableHLO are separate code, so each is the other's judge.
void check_same_as_kernel(const WrittenExample& example, bool with_nan = false) {
  std::mt19937 generator{3};
  const auto random = [&](const Shape& shape) {
    std::vector<float> values = random_floats(generator, shape.element_count());
    for (std::size_t i = 0; with_nan && i < values.size(); i += 4) {
      values[i] = not_a_number;
    }
    return float32s(shape, values);
  };
  Graph graph;
  NodeIds parents;
  std::vector<Tensor> arguments;
  for (const Shape& shape : example.operands) {
    parents.push_back(graph.input({float32, shape}));
    arguments.push_back(random(shape));
  }
  Weights weights;
  for (const auto& [name, shape] : example.weights) {
    weights.emplace(name,
                    Weight{name == "eps" ? numbers(formats::float64, {}, {0.1}) : random(shape)});
  }
  graph.add(example.kind, parents, {float32, example.result}, example.attributes, weights);
  Program program = graph.program();
  program.nodes.back().arithmetic = example.arithmetic;
  const CheckedProgram checked = check(std::move(program)).value();
  INFO(example.kind);
  CHECK(outputs_of(program_of(stablehlo::write(checked).value()), arguments) ==
        outputs_of(checked, arguments));
}

TEST_CASE("the artifact's elementwise operators are written with their own roundings and quirks") {
  for (const char* const kind : {"inv", "sqrt", "rsqrt", "relu", "sigmoid", "softplus"}) {
    check_same_as_kernel({kind, {{40}}, {40}}, true);
  }
  check_same_as_kernel({"gelu", {{40}}, {40}, {{"approximate", text("none")}}});
  check_same_as_kernel({"clamp_min", {{40}, {40}}, {40}});
  check_same_as_kernel({"bernoulli_mask", {{}}, {40}, {{"seed", Index{5}}}});
  for (const char* const mode : {"trunc", "floor"}) {
    check_same_as_kernel({"div", {{40}, {40}}, {40}, {{"rounding_mode", text(mode)}}});
  }
}

TEST_CASE("the artifact's layers are written with their own order of operations") {
  const Tensor mask = numbers(ElementType::boolean(), {2, 3}, {1, 0, 1, 0, 0, 0});
  for (const WrittenExample& example : std::vector<WrittenExample>{
           {"matmul", {{2, 1, 3, 4}, {5, 4, 2}}, {2, 5, 3, 2}},
           {"matmul", {{4}, {5, 4, 2}}, {5, 2}},
           {"linear", {{2, 3}}, {2, 4}, {}, {{"weight", {4, 3}}, {"bias", {4}}}},
           {"mse_loss", {{3, 3}, {3, 3}}, {}},
           {"reduce_mean", {{3, 2, 5}}, {2}, {{"axes", Indices{0, 2}}, {"keepdim", false}}},
           {"softmax", {{3, 5}}, {3, 5}, {{"axis", Index{0}}}},
           {"hard_masked_softmax", {{2, 3}}, {2, 3}, {{"mask", mask}}},
           {"layernorm", {{2, 3, 3}}, {2, 3, 3}, {{"axis", Index{1}}}, {{"gamma", {3, 3}}}},
           {"batch_norm_eval",
            {{2, 3, 2}},
            {2, 3, 2},
            {{"channel_axis", Index{1}}, {"channels", Index{3}}},
            {{"gamma", {3}}, {"beta", {3}}, {"mean", {3}}, {"var", {3}}, {"eps", {}}}},
           {"conv",
            {{4, 7}},
            {6, 3},
            {{"spatial_rank", Index{1}},
             {"kernel", Indices{2}},
             {"stride", Indices{2}},
             {"padding", Indices{1}},
             {"padding_after", Indices{0}},
             {"dilation", Indices{2}},
             {"groups", Index{2}},
             {"channel_axis", Index{0}},
             {"in_channels", Index{4}},
             {"out_channels", Index{6}}},
            {{"weight", {6, 4, 2}}, {"bias", {6}}}},
       }) {
    check_same_as_kernel(example);
  }
}

TEST_CASE("the artifact's pools and top_k_mask are written with their ways with a NaN") {
  const Attributes window{{"spatial_rank", Index{2}},
                          {"kernel", Indices{3, 2}},
                          {"stride", Indices{2, 1}},
                          {"padding", Indices{1, 0}}};
  check_same_as_kernel({"max_pool", {{2, 5, 3}}, {2, 3, 2}, window}, true);
  check_same_as_kernel({"avg_pool", {{2, 5, 3}}, {2, 3, 2}, window});
  check_same_as_kernel({"top_k_mask", {{3, 7}}, {3, 7}, {{"k", Index{3}}}}, true);
}

TEST_CASE("a plan's accumulator and quantisation are written as conversions") {
  const ArithmeticSettings wide{.sums = {.accumulator = formats::float64}};
  check_same_as_kernel({"matmul", {{3, 40}, {40, 3}}, {3, 3}, {}, {}, wide});
  check_same_as_kernel({"softmax", {{3, 40}}, {3, 40}, {{"axis", Index{1}}}, {}, wide});
  const Format e4m3 = Format::standard(4, 3, Encoding::finite_max_nan);
  for (const Scaling scaling : {Scaling::none, Scaling::fixed, Scaling::tensor, Scaling::channel}) {
    const Attributes attributes = ops::quantise_attributes({e4m3, scaling, "0.003"}, {1});
    check_same_as_kernel({text(ops::quantise_kind),
                          {{3, 9}},
                          {3, 9},
                          attributes,
                          {},
                          {.rounding = {.saturates = true}}});
  }
}

TEST_CASE("an order of summing is refused as StableHLO, and kept in a skeleton") {
  Graph graph;
  graph.add("sum", {graph.input({float32, {4}})}, {float32, {}});
  Program program = graph.program();
  program.nodes[1].arithmetic.sums.order = Order::pairwise;
  CHECK(codes_of(stablehlo::write(check(program).value()).error()) == Texts{"unsupported@1"});
  CHECK(program_of(tokens::write(program))->nodes[1].arithmetic.sums.order == Order::pairwise);
}

TEST_CASE("a saturating conversion stops at the largest number") {
  const Format e4m3 = Format::standard(4, 3, Encoding::finite_max_nan);
  Graph graph;
  graph.add("ulpscope.convert", {graph.constant(float32s({3}, {-1e9, 3, not_a_number}))},
            {e4m3, {3}}, {{"saturate", true}});
  const std::string expected = shown(vector_of(e4m3, {-448, 3, not_a_number}));
  CHECK(outputs_of(graph.checked()) == expected);
  CHECK(outputs_of(program_of(stablehlo::write(graph.checked()).value())) == expected);
}

TEST_CASE("a float that two roundings would change is written as its bits") {
  // The shortest decimal of this float32, 7.038531e-26, reads as its neighbour through float64.
  const Tensor value = Tensor::scalar(float32, Word{0x15ae43fd});
  Graph graph;
  graph.constant(value);
  const CheckedProgram reread = program_of(stablehlo::write(graph.checked()).value());
  CHECK(interpret(reread, {})->outputs[0] == value);
}

TEST_CASE("the nodes of one operation with several results are written as that operation") {
  const std::string written = stablehlo::write(program_of(main_of(R"(
    %v, %i = chlo.top_k(%x, k = 1) : tensor<4xf32> -> (tensor<1xf32>, tensor<1xi32>)
    return %i, %v : tensor<1xi32>, tensor<1xf32>)",
                                                                  "%x: tensor<4xf32>")))
                                  .value();
  CHECK(written.find("chlo.top_k") == written.rfind("chlo.top_k"));
  CHECK(written.contains("return %0#1, %0#0"));
}

TEST_CASE("each thing that StableHLO lacks is refused once, by name") {
  const Format custom = Format::standard(6, 9);
  Graph graph;
  const NodeId x = graph.input({custom, {2}});
  graph.add("neg", {x});
  graph.add("cast", {x}, {float32, {2}}, {{"rounding", text("towardZero")}});
  const Diagnostics refusals = stablehlo::write(graph.checked()).error();
  REQUIRE(codes_of(refusals) == Texts{"unsupported@0", "unsupported@2"});
  CHECK(refusals[0].message.contains("e6m9"));
  CHECK(refusals[1].message.contains("towardZero"));
}

}  // namespace
}  // namespace ulpscope::testing
