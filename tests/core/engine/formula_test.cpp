// Corners of the artifact's operators, with answers worked out from their definitions.

#include <limits>
#include <set>

#include "ops/table.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using formats::bfloat16;
using formats::float16;
using formats::float32;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr Format e4m3 = Format::standard(4, 3, Encoding::finite_max_nan);
constexpr IntegerFormat int8{.is_signed = true, .width = 8};

Attributes with(const char* name, const char* choice) { return {{name, std::string{choice}}}; }

std::string result_of(const std::string& kind, const std::vector<Tensor>& operands,
                      const Attributes& attributes = {}) {
  return shown(run_node(kind, operands[0].shape(), operands, attributes).value().outputs[0]);
}

TEST_CASE("every operator has a kind and a tag of its own, and a description") {
  std::set<std::string_view> kinds;
  std::set<std::string_view> tags;
  for (const Operator& definition : operators()) {
    CAPTURE(std::string{definition.kind});
    CHECK(kinds.insert(definition.kind).second);
    CHECK((definition.kind.starts_with(extension_prefix) || tags.insert(definition.tag).second));
    CHECK(!definition.description.empty());
  }
}

TEST_CASE("sqrt clamps and rsqrt does not") {
  const Tensor x = vector_of(float32, {4, -1, -0.0, -infinity, nan});
  CHECK(result_of("sqrt", {x}) == "2 0 0 0 NaN");
  CHECK(result_of("rsqrt", {x}) == "0.5 NaN -Infinity NaN NaN");
}

TEST_CASE("relu, clamp_min and max_elem differ on zeros and NaNs") {
  const Tensor x = vector_of(float16, {-0.0, nan, 1, -2});
  const Tensor y = vector_of(float16, {0, 0, nan, 0});
  CHECK(result_of("relu", {x}) == "0 NaN 1 0");
  CHECK(result_of("clamp_min", {x, y}) == "-0 NaN NaN 0");
  CHECK(result_of("max_elem", {x, y}) == "0 NaN NaN 0");
}

TEST_CASE("floor division gives what Python gives") {
  const Tensor x = vector_of(formats::float64, {1, -7, 7, -0.5, 0.5, 1, -1});
  const Tensor y = vector_of(formats::float64, {0.1, 2, -2, -3, infinity, 0, infinity});
  CHECK(result_of("div", {x, y}, with("rounding_mode", "floor")) == "9 -4 -4 0 0 Infinity -1");
  CHECK(result_of("div", {x, y}, with("rounding_mode", "trunc")) == "10 -3 -3 0 0 Infinity -0");
}

TEST_CASE("integer division rounds as asked, wraps, and refuses a zero divisor") {
  const Tensor x = vector_of(int8, {-7, 7, -128});
  const Tensor y = vector_of(int8, {2, -2, -1});
  CHECK(result_of("div", {x, y}, with("rounding_mode", "floor")) == "-4 -4 -128");
  CHECK(result_of("div", {x, y}, with("rounding_mode", "trunc")) == "-3 -3 -128");
  const auto run =
      run_node("div", {3}, {x, vector_of(int8, {1, 0, 1})}, with("rounding_mode", "trunc"));
  CHECK(codes_of(run.error()) == std::vector<std::string>{"domain-error@2"});
}

TEST_CASE("log names the first element that is not positive") {
  const auto run = run_node("log", {2, 2}, {numbers(float32, {2, 2}, {1, infinity, -0.5, 0})});
  CHECK(run.error()[0].message.contains("element [1, 0] is -0.5"));
}

TEST_CASE("the half of sigmoid or softplus that is not taken raises no flag") {
  const Tensor x = vector_of(float16, {60000, -60000});
  for (const std::string kind : {"sigmoid", "softplus"}) {
    CHECK(run_node(kind, {2}, {x})->flags() == (Flags::underflow | Flags::inexact));
  }
  CHECK(result_of("sigmoid", {x}) == "1 0");
  CHECK(result_of("softplus", {x}) == "60000 0");
}

TEST_CASE("a sum starts from +0 and stalls where the format cannot count on") {
  CHECK(shown(run_node("sum", {}, {vector_of(float32, {-0.0})})->outputs[0]) == "0");
  const auto run = run_node("sum", {}, {vector_of(bfloat16, std::vector(300, 1.0))});
  CHECK(shown(run->outputs[0]) == "256");
  CHECK(run->flags() == Flags::inexact);
}

TEST_CASE("a mean divides by its count as the format rounds it") {
  std::vector values(17, 0.0);
  values[0] = 16;
  const Attributes over_all{{"axes", Indices{0}}, {"keepdim", false}};
  CHECK(shown(run_node("reduce_mean", {}, {vector_of(e4m3, values)}, over_all)->outputs[0]) == "1");
}

TEST_CASE("a reduction takes its highest axis first, whatever the order of the list") {
  // The rows sum to 256 and 2. By columns, or flat, each 1 is added to 256 alone and is lost.
  const Tensor x = numbers(bfloat16, {2, 2}, {256, 0, 1, 1});
  const Attributes axes{{"axes", Indices{0, 1}}, {"keepdim", true}};
  CHECK(shown(run_node("reduce_sum", {1, 1}, {x}, axes)->outputs[0]) == "258");
  CHECK(shown(run_node("sum", {}, {x})->outputs[0]) == "256");
}

TEST_CASE("the bias of a linear layer comes last") {
  const Weights weights{{"weight", {numbers(bfloat16, {1, 2}, {1, 1})}},
                        {"bias", {vector_of(bfloat16, {256})}}};
  CHECK(shown(run_node("linear", {1}, {vector_of(bfloat16, {1, 1})}, {}, weights)->outputs[0]) ==
        "258");
}

TEST_CASE("blocked places of a masked softmax are never read") {
  const Attributes mask{{"mask", numbers(ElementType::boolean(), {2, 3}, {1, 0, 1, 0, 0, 0})}};
  const Tensor x = numbers(float16, {2, 3}, {5, infinity, 5, nan, infinity, 1});
  const auto run = run_node("hard_masked_softmax", {2, 3}, {x}, mask);
  CHECK(shown(run->outputs[0]) == "0.5 0 0.5 0 0 0");
  CHECK(run->flags() == Flags::none);
}

TEST_CASE("an allowed NaN or -infinity spoils its line, but an allowed scalar gives 1") {
  const auto mask = [](const Shape& shape, const std::vector<double>& allowed) {
    return Attributes{{"mask", numbers(ElementType::boolean(), shape, allowed)}};
  };
  const Tensor x = numbers(float32, {2, 2}, {-infinity, 1, 1, nan});
  CHECK(result_of("hard_masked_softmax", {x}, mask({2, 2}, {1, 0, 1, 1})) == "NaN NaN NaN NaN");
  CHECK(result_of("hard_masked_softmax", {numbers(float32, {}, {nan})}, mask({}, {1})) == "1");
  CHECK(result_of("hard_masked_softmax", {numbers(float32, {}, {nan})}, mask({}, {0})) == "0");
}

TEST_CASE("the default epsilon of layernorm vanishes in e4m3") {
  const Attributes axis{{"axis", Index{0}}};
  CHECK(result_of("layernorm", {vector_of(e4m3, {2, 2})}, axis) == "NaN NaN");
  CHECK(result_of("layernorm", {vector_of(float16, {2, 2})}, axis) == "0 0");
}

TEST_CASE("batch norm raises the flags of its deviations even with no elements") {
  const Tensor two = vector_of(float32, {2});
  const Weights weights{{"gamma", {two}},
                        {"beta", {two}},
                        {"mean", {two}},
                        {"var", {two}},
                        {"eps", {numbers(formats::float64, {}, {0})}}};
  const Attributes channels{{"channel_axis", Index{1}}, {"channels", Index{1}}};
  CHECK(run_node("batch_norm_eval", {0, 1}, {numbers(float32, {0, 1}, {})}, channels, weights)
            ->flags() == Flags::inexact);
}

TEST_CASE("random draws come from SplitMix64") {
  // The seed is chosen so that the key is 0, whose published first output is 0xe220a8397b1dcdaf.
  Graph graph;
  const auto seed = static_cast<Index>(-0x9e3779b97f4a7c15ULL);
  graph.add("rand_uniform", {}, {formats::float64, {1}}, {{"seed", seed}});
  CHECK(values_of(interpret(graph.checked(), {})->outputs[0])[0] == 0x7b1dcdaf * 0x1p-32);
}

TEST_CASE("a Bernoulli mask keeps everything at 1, though draws round up to 1") {
  const auto mask_at = [](double probability) {
    const auto run =
        run_node("bernoulli_mask", {200}, {numbers(e4m3, {}, {probability})}, {{"seed", Index{3}}});
    return values_of(run->outputs[0]);
  };
  CHECK(mask_at(1) == std::vector(200, 1.0));
  CHECK(mask_at(0) == std::vector(200, 0.0));
  CHECK(mask_at(nan) == std::vector(200, 0.0));
}

}  // namespace
}  // namespace ulpscope::testing
