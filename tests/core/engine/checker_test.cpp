#include "engine/obstacles.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using Codes = std::vector<std::string>;
using formats::bfloat16;
using formats::float32;

Codes errors_of(const Graph& graph) {
  const auto result = check(graph.program());
  return result ? Codes{} : codes_of(result.error());
}

TEST_CASE("a type error says what was expected and found, and how to mend it") {
  Graph graph;
  const NodeId narrow = graph.input({bfloat16, {2}});
  graph.add("add", {narrow, graph.input({float32, {2}})});
  const Diagnostic fault = check(graph.program()).error().at(0);
  CHECK(fault.code == codes::type_mismatch);
  CHECK(fault.expected == "bfloat16");
  CHECK(fault.found == "float32");
  CHECK(fault.fix == "insert a cast to bfloat16");
}

TEST_CASE("independent errors are all reported, in the order of the nodes") {
  Graph graph;
  const NodeId x = graph.input({float32, {2, 3}});
  graph.add("matmul", {x, x});
  graph.add("softmax", {x}, {float32, {2, 3}}, {{"axis", Index{2}}});
  graph.add("relu", {x}, {bfloat16, {3, 2}});
  graph.add("add", {x});
  CHECK(errors_of(graph) == Codes{"shape-mismatch@1", "invalid-axis@2", "wrong-result-shape@3",
                                  "type-mismatch@3", "parent-count@4"});
}

TEST_CASE("a child may agree with what its faulty parent declares, or with what it should") {
  for (const TensorType& wrong : {TensorType{float32, {3}}, TensorType{bfloat16, {2}}}) {
    const TensorType right{float32, {2}};
    Graph graph;
    const NodeId faulty = graph.add("relu", {graph.input(right)}, wrong);
    graph.add("exp", {faulty}, right);
    graph.add("exp", {faulty}, wrong);
    CHECK(errors_of(graph).size() == 1);

    graph.add("exp", {faulty}, {float32, {7}});
    CHECK(errors_of(graph).back().ends_with("@4"));
  }
}

TEST_CASE("a weight must have the type and shape that its node gives it") {
  Graph graph;
  graph.add("linear", {graph.input({float32, {2}})}, {float32, {1}}, {},
            {{"weight", {numbers(float32, {2, 1}, {1, 2})}}, {"bias", {vector_of(bfloat16, {0})}}});
  CHECK(errors_of(graph) == Codes{"invalid-weight@1", "invalid-weight@1"});
}

TEST_CASE("the interface lists each input once") {
  Graph graph;
  graph.input({float32, {}});
  for (const NodeIds& inputs : {NodeIds{}, NodeIds{0, 0}, NodeIds{0, 1}}) {
    Program program = graph.program();
    program.inputs = inputs;
    CHECK(codes_of(check(program).error()) == Codes{"invalid-interface"});
  }
}

TEST_CASE("extents that would wrap around are past the limit") {
  constexpr Index huge = Index{1} << 32;
  Graph graph;
  graph.add("reshape", {graph.input({float32, {0}})}, {float32, {0}},
            {{"in_shape", Indices{0}}, {"out_shape", Indices{huge, huge}}});
  CHECK(errors_of(graph) == Codes{"limit-exceeded@1"});
}

TEST_CASE("a valid program can still have obstacles to a run") {
  Graph graph;
  const NodeId flags = graph.input({ElementType::boolean(), {2}});
  graph.add("add", {flags, flags});
  graph.add("const", {}, {float32, {2}});
  graph.add("relu", {graph.input({ElementType::described("\"real\""), {}})});
  graph.input({float32, {1 << 20, 1 << 20}});
  const Codes obstacles{"unsupported-type@1", "missing-weight@2", "unsupported-type@3",
                        "limit-exceeded@5"};
  CHECK(codes_of(find_obstacles(graph.checked())) == obstacles);
  CHECK(codes_of(interpret(graph.checked(), {}).error()) == obstacles);
}

TEST_CASE("arguments must match the inputs in number, type and shape") {
  Graph graph;
  graph.input({float32, {2}});
  const auto refusal_of = [&](const std::vector<Tensor>& arguments) {
    return codes_of(interpret(graph.checked(), arguments).error());
  };
  CHECK(refusal_of({}) == Codes{"argument-count"});
  CHECK(refusal_of({vector_of(bfloat16, {1, 2})}) == Codes{"argument-mismatch@0"});
  CHECK(refusal_of({vector_of(float32, {1})}) == Codes{"argument-mismatch@0"});
}

TEST_CASE("a node that no output needs still runs, and has its own flags") {
  Graph graph;
  const NodeId x = graph.input({float32, {1}});
  graph.add("inv", {x});
  const NodeId output = graph.add("neg", {x});
  const auto run = interpret(graph.checked({output, x, output}), {{vector_of(float32, {0})}});
  CHECK(run->node_flags == std::vector{Flags::none, Flags::divide_by_zero, Flags::none});
  CHECK(shown(run->outputs[0]) + shown(run->outputs[1]) + shown(run->outputs[2]) == "-00-0");
}

TEST_CASE("a chain of a hundred thousand nodes needs no deep stack") {
  Graph graph;
  NodeId last = graph.input({float32, {}});
  for (int i = 0; i < 100'001; ++i) {
    last = graph.add("neg", {last});
  }
  CHECK(shown(interpret(graph.checked(), {{numbers(float32, {}, {3})}})->outputs[0]) == "-3");
}

}  // namespace
}  // namespace ulpscope::testing
