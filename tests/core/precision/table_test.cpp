// Every operator of the table runs a sample here, and is judged by what its kernel does.

#include "ops/table.hpp"

#include <algorithm>
#include <map>

#include "engine/builder.hpp"
#include "engine/costs.hpp"
#include "engine/node_rules.hpp"
#include "ops/quantise.hpp"
#include "precision/apply.hpp"
#include "tensor/recording.hpp"
#include "tensor/views.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

constexpr Format sample_real = formats::float32;
constexpr IntegerFormat sample_integer{.is_signed = true, .width = 32};
/// Of every sum in the samples, at least.
constexpr Index sample_terms = 16;

/// From 0.5 to 2, and exact in bfloat16, so that a plan rounds nothing before the node.
Tensor sample_values(const Shape& shape, std::uint32_t seed) {
  std::mt19937 generator{seed};
  std::vector<double> values(shape.element_count());
  std::ranges::generate(values,
                        [&] { return static_cast<double>(64 + (generator() % 192)) / 128; });
  return numbers(sample_real, shape, values);
}

Tensor sample_zeros(const Shape& shape, const ElementType& type = sample_real) {
  return Tensor::splat(type, shape, Word{});
}

/// A program of two floats, of which `body` gives the result.
Region sample_region(const std::function<NodeId(Builder&, const NodeIds&)>& body) {
  Diagnostics diagnostics;
  const Builder builder{std::make_shared<const Origins>(1), diagnostics};
  return builder.region({sample_real, sample_real}, [&](Builder& inner, const NodeIds& pair) {
    return NodeIds{body(inner, pair)};
  });
}

NodeId sample_less(Builder& builder, const NodeIds& pair) {
  return builder.add("ulpscope.compare", pair, {{"comparison_direction", text("LT")}},
                     ElementType::boolean());
}

struct OperatorSample {
  std::vector<Tensor> operands;
  Shape shape;
  Attributes attributes;
  ElementType element = sample_real;
};

/// Each takes every branch of its kernel. An operator on any tensors of one shape needs no entry.
std::map<std::string_view, OperatorSample> operator_samples() {
  using List = Indices;
  constexpr Index zero = 0;
  constexpr Index one = 1;
  constexpr IntegerFormat places{.is_signed = true, .width = 64};
  const Shape rows{32, 32};
  const Tensor x = sample_values(rows, 1);
  const Tensor y = sample_values(rows, 2);
  const Tensor both_signs = Arithmetic{}.subtract(x, y);
  const Tensor image = sample_values({1, 32, 32}, 3);
  const Tensor half = numbers(sample_real, {}, {0.5});
  const Tensor index = sample_zeros({}, sample_integer);
  const Tensor mask = Tensor::splat(ElementType::boolean(), rows, Word{1});
  const Attribute adds{"combiner", text("add")};
  const Attributes over_rows{{"axes", List{1}}, {"keepdim", false}};
  const Attributes pool{
      {"spatial_rank", one}, {"kernel", List{16}}, {"stride", List{16}}, {"padding", List{0}}};
  const Attributes window{{"window_dimensions", List{1, 16}},
                          {"window_strides", List{1, 1}},
                          {"padding_low", List{0, 0}},
                          {"padding_high", List{0, 0}},
                          {"base_dilations", List{1, 1}},
                          {"window_dilations", List{1, 1}},
                          adds};
  const Attributes tall_window{
      {"window_dimensions", List{63, 1}},     {"window_strides", List{1, 1}},
      {"padding_low", List{31, 0}},           {"padding_high", List{31, 0}},
      {"select", sample_region(sample_less)}, adds};
  return {
      {"const", {{}, rows}},
      {"permute", {{x}, rows, {{"perm", List{1, 0}}}}},
      {"transpose", {{x}, rows, {{"axis1", zero}, {"axis2", one}}}},
      {"broadcast_to", {{half}, rows, {{"from_shape", List{}}, {"to_shape", rows.extents()}}}},
      {"reshape", {{x}, {1024}, {{"in_shape", rows.extents()}, {"out_shape", List{1024}}}}},
      {"flatten", {{x}, {1024}, {{"value_shape", rows.extents()}}}},
      {"concat", {{x, y}, {64, 32}, {{"axis", zero}}}},
      {"slice", {{x}, {1, 32}, {{"axis", zero}, {"start", one}, {"length", one}}}},
      {"sigmoid", {{both_signs}, rows}},
      {"softplus", {{both_signs}, rows}},
      {"safe_log", {{both_signs, half}, rows}},
      {"gelu", {{x}, rows, {{"approximate", text("tanh")}}}},
      {"cast", {{numbers(sample_integer, {}, {257})}, {}, {{"rounding", text("nearestEven")}}}},
      {"sum", {{both_signs}, {}}},
      {"reduce_sum", {{x}, {32}, over_rows}},
      {"reduce_mean", {{x}, {32}, over_rows}},
      {"mse_loss", {{x, y}, {}}},
      {"matmul", {{x, y}, rows}},
      {"conv",
       {{image},
        {1, 4, 31},
        {{"spatial_rank", one},
         {"kernel", List{2}},
         {"stride", List{1}},
         {"padding", List{0}},
         {"padding_after", List{0}},
         {"dilation", List{1}},
         {"groups", Index{2}},
         {"channel_axis", one},
         {"in_channels", Index{32}},
         {"out_channels", Index{4}}}}},
      {"max_pool", {{x}, {32, 2}, pool}},
      {"avg_pool", {{x}, {32, 2}, pool}},
      {"softmax", {{x}, rows, {{"axis", one}}}},
      {"hard_masked_softmax", {{x}, rows, {{"mask", mask}}}},
      {"layernorm", {{x}, rows, {{"axis", one}}}},
      {"batch_norm_eval", {{x}, rows, {{"channel_axis", one}, {"channels", Index{32}}}}},
      {"top_k_mask", {{x}, rows, {{"k", one}}}},
      {"rand_uniform", {{}, rows, {{"seed", one}}}},
      {"bernoulli_mask", {{half}, rows, {{"seed", one}}}},
      {"ulpscope.convert", {{numbers(sample_integer, {}, {257})}, {}}},
      {"ulpscope.reduce_precision",
       {{x}, rows, {{"exponent_bits", Index{5}}, {"mantissa_bits", Index{2}}}}},
      {ops::quantise_kind,
       {{x}, rows, ops::quantise_attributes({formats::float16, Scaling::tensor}, {1})}},
      {"ulpscope.asin", {{half}, {}}},
      {"ulpscope.acos", {{half}, {}}},
      {"ulpscope.atanh", {{half}, {}}},
      {"ulpscope.acosh", {{numbers(sample_real, {}, {1.5})}, {}}},
      {"ulpscope.is_finite", {{x}, rows, {}, ElementType::boolean()}},
      {"ulpscope.compare",
       {{x, y}, rows, {{"comparison_direction", text("LT")}}, ElementType::boolean()}},
      {"ulpscope.select", {{mask, x, y}, rows}},
      {"ulpscope.branch", {{index, x, y}, rows}},
      {"ulpscope.broadcast", {{half}, rows, {{"broadcast_dimensions", List{}}}}},
      {"ulpscope.slice",
       {{x},
        {16, 16},
        {{"start_indices", List{0, 1}},
         {"limit_indices", rows.extents()},
         {"strides", List{2, 2}}}}},
      {"ulpscope.reverse", {{x}, rows, {{"dimensions", List{1}}}}},
      {"ulpscope.pad",
       {{x, half},
        {33, 32},
        {{"edge_padding_low", List{1, 0}},
         {"edge_padding_high", List{0, 0}},
         {"interior_padding", List{0, 0}}}}},
      {"ulpscope.dynamic_slice", {{x, index, index}, {2, 2}, {{"slice_sizes", List{2, 2}}}}},
      {"ulpscope.dynamic_update_slice", {{x, y, index, index}, rows}},
      {"ulpscope.iota", {{}, {300}, {{"iota_dimension", zero}}}},
      {"ulpscope.gather",
       {{x, index},
        {32},
        {{"offset_dims", List{0}},
         {"collapsed_slice_dims", List{0}},
         {"operand_batching_dims", List{}},
         {"start_indices_batching_dims", List{}},
         {"start_index_map", List{0}},
         {"index_vector_dim", zero},
         {"slice_sizes", List{1, 32}}}}},
      {"ulpscope.scatter",
       {{x, sample_zeros({32}, sample_integer), y},
        rows,
        {{"update_window_dims", List{1}},
         {"inserted_window_dims", List{0}},
         {"input_batching_dims", List{}},
         {"scatter_indices_batching_dims", List{}},
         {"scatter_dims_to_operand_dims", List{0}},
         {"index_vector_dim", one},
         adds}}},
      {"ulpscope.reduce", {{x, half}, {32}, {{"dimensions", List{1}}, adds}}},
      {"ulpscope.reduce_window", {{x, half}, {32, 17}, window}},
      {"ulpscope.select_and_scatter", {{x, y, half}, rows, tall_window}},
      {"ulpscope.map",
       {{x, y}, rows, {{"body", sample_region([](Builder& inner, const NodeIds& pair) {
                          return inner.add("mul_elem", pair);
                        })}}}},
      {"ulpscope.fixed_map",
       {{x, y}, rows, {{"body", sample_region([](Builder& inner, const NodeIds& pair) {
                          return inner.add("max_elem", pair);
                        })}}}},
      {"ulpscope.dot",
       {{x, y},
        rows,
        {{"lhs_batching_dimensions", List{}},
         {"rhs_batching_dimensions", List{}},
         {"lhs_contracting_dimensions", List{0}},
         {"rhs_contracting_dimensions", List{1}}}}},
      {"ulpscope.convolution",
       {{image, sample_values({4, 32, 2}, 4)},
        {1, 4, 31},
        {{"input_dimensions", List{0, 1, 2}},
         {"kernel_dimensions", List{0, 1, 2}},
         {"output_dimensions", List{0, 1, 2}},
         {"window_strides", List{1}},
         {"padding_low", List{0}},
         {"padding_high", List{0}},
         {"lhs_dilation", List{1}},
         {"rhs_dilation", List{1}},
         {"reversed_dimensions", List{}},
         {"feature_group_count", one},
         {"batch_group_count", one}}}},
      // Its comparator rounds.
      {"ulpscope.sort",
       {{x},
        rows,
        {{"dimension", one}, {"comparator", sample_region([](Builder& inner, const NodeIds& pair) {
                                return sample_less(inner, {inner.add("tanh", {pair[0]}),
                                                           inner.add("tanh", {pair[1]})});
                              })}}}},
      {"ulpscope.guard",
       {{index}, {}, {{"decides", text("count")}, {"expected", index}}, sample_integer}},
      {"ulpscope.true_places", {{mask}, {1}, {{"count", one}}, places}},
      {"ulpscope.row_groups", {{x}, {32}, {{"sorted", true}}, places}},
      {"ulpscope.suppress",
       {{sample_zeros({1, 2, 4}), sample_values({1, 1, 2}, 5),
         Tensor::splat(ElementType::boolean(), {1, 1, 2}, Word{1}), half},
        {1, 1, 1},
        {{"most", one}},
        places}},
      {"ulpscope.top_k", {{x}, {32, 1}, {{"k", one}}}},
  };
}

/// One node on its sample. It throws if the operator has none that passes the checker.
class OperatorTrial {
 public:
  explicit OperatorTrial(const Operator& definition)
      : sample_{sample_of(definition)}, program_{build(definition)} {}

  [[nodiscard]] const Node& node() const { return program_->nodes.back(); }
  [[nodiscard]] std::optional<Index> terms() const { return product_terms(*program_, node()); }

  [[nodiscard]] std::vector<double> under(std::string_view plan) const {
    const CheckedProgram planned = apply_plan(program_, parse_plan(plan)).value();
    return values_of(interpret(planned, sample_.operands).value().outputs[0]);
  }

  /// For each operation of the kernel with no plan, how its first element came about.
  [[nodiscard]] std::vector<Recording::Story> stories() const {
    Recording recording;
    Arithmetic arithmetic{{}, Path::fastest, &recording};
    evaluate_node(*program_, program_->nodes.size() - 1, sample_.operands, arithmetic);
    std::vector<Recording::Story> found;
    for (std::size_t entry = 0; entry < recording.size(); ++entry) {
      found.push_back(recording.tell({entry, 0}));
    }
    return found;
  }

 private:
  static OperatorSample sample_of(const Operator& definition) {
    static const auto listed = operator_samples();
    if (const auto found = listed.find(definition.kind); found != listed.end()) {
      return found->second;
    }
    OperatorSample sample{.shape = {32, 32}};
    for (std::uint32_t operand = 0; operand < definition.parents.least; ++operand) {
      sample.operands.push_back(sample_values(sample.shape, operand));
    }
    // Only operators on bits refuse floats, and those may take nothing else.
    const Node node{.kind = text(definition.kind), .type = {sample_real, sample.shape}};
    const std::vector types(sample.operands.size(), node.type);
    if (definition.is_elementwise &&
        fault_of([&] { check_types(definition, {node, node.kind, types}); })) {
      std::ranges::fill(sample.operands, sample_zeros(sample.shape, sample_integer));
      sample.element = sample_integer;
    }
    return sample;
  }

  [[nodiscard]] CheckedProgram build(const Operator& definition) const {
    Graph graph;
    NodeIds parents;
    for (const Tensor& operand : sample_.operands) {
      parents.push_back(graph.input(operand.type()));
    }
    const NodeId id = graph.add(text(definition.kind), parents, {sample_.element, sample_.shape},
                                sample_.attributes);
    Program program = graph.program();
    check_form(program.nodes[id], definition.kind);
    for (const WeightSpec& spec : weight_specs(program, id)) {
      const Tensor value =
          Arithmetic{}.cast(sample_values(spec.shape, 5), spec.type(program.nodes[id]).element);
      program.payload[id].emplace(spec.name, Weight{value});
    }
    return check(std::move(program)).value();
  }

  OperatorSample sample_;
  CheckedProgram program_;
};

void for_each_operator(const std::function<void(const Operator&, const OperatorTrial&)>& judge) {
  for (const Operator& definition : operators()) {
    INFO(text(definition.kind), ", which needs a valid sample in operator_samples()");
    if (definition.kernel) {
      CHECK_NOTHROW(judge(definition, OperatorTrial{definition}));
    }
  }
}

Index count_steps(const Recording::Story& story, std::string_view operation) {
  return std::ranges::count(story.steps, operation, &ScalarStep::operation);
}

bool is_sum(const Recording::Story& story) {
  return !story.steps.empty() && story.steps[0].term.has_value();
}

TEST_CASE("every operator that adds many terms, in any way, obeys accumulate= and order=") {
  for_each_operator([](const Operator& definition, const OperatorTrial& trial) {
    Index additions = 0;
    bool calls_sum = false;
    for (const Recording::Story& story : trial.stories()) {
      additions += count_steps(story, "add");
      calls_sum |= is_sum(story);
    }
    const bool sums = calls_sum || additions >= sample_terms - 1;
    CHECK(definition.sums == sums);
    for (const std::string setting :
         {"accumulate=f32", "order=reverse", "order=pairwise", "order=blocks:4"}) {
      CAPTURE(setting);
      CHECK((trial.under("bf16," + setting) != trial.under("bf16")) == sums);
    }
  });
}

TEST_CASE(
    "every operator that begins with sums of products obeys operands=, and counts its terms") {
  for_each_operator([](const Operator& /*definition*/, const OperatorTrial& trial) {
    const auto stories = trial.stories();
    const bool multiplies =
        !stories.empty() && is_sum(stories[0]) && count_steps(stories[0], "multiply") > 0;
    CHECK((trial.under("f32,operands=e4m3") != trial.under("f32")) == multiplies);
    CHECK((trial.under("f32,weights=e4m3") != trial.under("f32")) == multiplies);
    CHECK(trial.terms() ==
          (multiplies ? std::optional{*stories[0].steps.back().term + 1} : std::nullopt));
  });
}

TEST_CASE("every operator that rounds obeys round=, but for draws that the file fixes") {
  for_each_operator([](const Operator& /*definition*/, const OperatorTrial& trial) {
    const std::vector<double> nearest = trial.under("bf16");
    if (nearest != trial.under("f64") && !trial.node().attributes.has("seed")) {
      CHECK((trial.under("bf16,round=up") != nearest || trial.under("bf16,round=down") != nearest));
    }
  });
}

TEST_CASE("a scatter sums each element's own value and then its updates") {
  Graph graph;
  const auto constant = [&](const ElementType& type, const std::vector<double>& values) {
    return graph.constant(vector_of(type, values));
  };
  const NodeIds operands{constant(sample_real, {256, -0.0, 1, 5}),
                         constant(sample_integer, {0, 2, 9, 0, 2, 3}),
                         constant(sample_real, {1, 1, 7, 1, 256, -5})};
  Attributes attributes = operator_samples().at("ulpscope.scatter").attributes;
  attributes.set("update_window_dims", Indices{});
  graph.add("ulpscope.scatter", operands, {sample_real, {4}}, attributes);
  const auto under = [&](std::string_view plan) {
    const Tensor sums =
        interpret(apply_plan(graph.checked(), parse_plan(plan)).value(), {}).value().outputs[0];
    return shown(Arithmetic{}.cast(sums, sample_real));
  };
  CHECK(under("bf16") == "256 -0 258 0");
  CHECK(under("bf16,accumulate=f32") == "258 -0 258 0");
  CHECK(under("bf16,order=reverse") == "258 -0 256 0");
}

}  // namespace
}  // namespace ulpscope::testing
