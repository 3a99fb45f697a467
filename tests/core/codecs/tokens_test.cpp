#include <algorithm>
#include <map>

#include "codecs/files.hpp"
#include "codecs/modules.hpp"
#include "codecs/stablehlo/writer.hpp"
#include "codecs/tokens/skeleton.hpp"
#include "codecs/tokens/writer.hpp"

namespace ulpscope::testing {
namespace {

const TensorType pair{formats::float32, {2}};

/// With shared nodes, equal but distinct ones, unused ones, and operands whose order matters.
CheckedProgram random_program(std::mt19937& generator) {
  Graph graph;
  NodeIds nodes{graph.input(pair)};
  const auto any = [&] { return nodes[generator() % nodes.size()]; };
  for (auto left = generator() % 30; left > 0; --left) {
    const NodeIds parents{any(), any(), any()};
    switch (generator() % 6) {
      case 0:
        nodes.push_back(graph.input(pair));
        break;
      case 1:
        nodes.push_back(graph.constant(float32s({2}, {1, generator() % 2 == 0 ? 1.0F : 2.0F})));
        break;
      case 2:
        nodes.push_back(graph.add("neg", {parents[0]}));
        break;
      case 3:
        nodes.push_back(graph.add("ulpscope.clamp", parents));
        break;
      default:
        nodes.push_back(graph.add("sub", {parents[0], parents[1]}));
    }
  }
  return graph.checked({any(), nodes.back(), any()});
}

/// Pairs the nodes of two programs from their interfaces down, and fails if that is not one to one.
bool are_equal_but_for_numbering(const Program& lhs, const Program& rhs) {
  std::map<NodeId, NodeId> forward;
  std::map<NodeId, NodeId> backward;
  const std::function<bool(NodeId, NodeId)> match = [&](NodeId x, NodeId y) {
    if (forward.contains(x) || backward.contains(y)) {
      return forward.contains(x) && forward[x] == y;
    }
    forward[x] = y;
    backward[y] = x;
    return lhs.nodes[x].kind == rhs.nodes[y].kind && lhs.nodes[x].type == rhs.nodes[y].type &&
           std::ranges::equal(lhs.nodes[x].parents, rhs.nodes[y].parents, match);
  };
  return std::ranges::equal(lhs.inputs, rhs.inputs, match) &&
         std::ranges::equal(lhs.outputs, rhs.outputs, match);
}

TEST_CASE("the tokens of a node push just that node, and only append to the table") {
  std::mt19937 generator{4};
  for (int round = 0; round < 200; ++round) {
    Program program = *random_program(generator);
    const NodeIds outputs = std::exchange(program.outputs, {});
    tokens::StackParser parser{tokens::skeleton_of(program).inputs};
    std::size_t read = 0;
    // The tokens of the earlier outputs are a prefix, so the rest belong to the new one.
    for (const NodeId output : outputs) {
      const tokens::StackParser before = parser;
      program.outputs.push_back(output);
      const tokens::Skeleton skeleton = tokens::skeleton_of(program);
      for (; read < skeleton.tokens.size(); ++read) {
        parser.read(skeleton.tokens[read]);
      }
      REQUIRE(parser.stack().size() == before.stack().size() + 1);
      CHECK(std::equal(before.stack().begin(), before.stack().end(), parser.stack().begin()));
      CHECK(parser.table()[parser.stack().back()].operation.node.kind ==
            program.nodes[output].kind);
      for (std::size_t i = 0; i < before.table().size(); ++i) {
        CHECK(parser.table().at(i).parents == before.table()[i].parents);
      }
    }
  }
}

TEST_CASE("a graph comes back from its tokens, and from its text, but for its numbering") {
  std::mt19937 generator{5};
  for (int round = 0; round < 100; ++round) {
    const CheckedProgram program = random_program(generator);
    const std::string written = tokens::write(*program);
    for (const std::string& file : {written, stablehlo::write(program).value()}) {
      const CheckedProgram reread = program_of(file);
      CHECK(are_equal_but_for_numbering(*program, *reread));
      CHECK(tokens::write(*reread) == written);
    }
  }
}

TEST_CASE("a stream with a token taken out is refused, or is another graph") {
  std::mt19937 generator{6};
  int refusals = 0;
  for (int round = 0; round < 200; ++round) {
    const CheckedProgram program = random_program(generator);
    std::string file = tokens::write(*program);
    std::vector<std::size_t> line_ends;
    for (auto at = file.find('\n', file.find("\"tokens\":")); at != file.npos;
         at = file.find("},\n", at + 1)) {
      line_ends.push_back(file.find('\n', at));
    }
    const std::size_t line = generator() % (line_ends.size() - 1);
    file.erase(line_ends[line], line_ends[line + 1] - line_ends[line]);
    const auto source = read_model(file);
    const auto& damaged = source->model().program;
    refusals += damaged ? 0 : 1;
    CHECK((damaged ? !are_equal_but_for_numbering(*program, **damaged)
                   : has_errors(source->model().diagnostics)));
  }
  CHECK(refusals > 50);
}

TEST_CASE("a malformed stream is refused at its token") {
  const auto place = [](std::string_view stream) {
    return places_of(text(R"({"format": "ulpscope.tokens.v1", "inputs": [)",
                          R"({"kind": "input", "arity": 0, "dtype": "float32", "shape": []}], )",
                          "\"tokens\":\n[", stream, "]}"));
  };
  const auto token = [](std::string_view kind, int arity) {
    return text("{\"ref\": 0},\n{\"kind\": \"", kind, R"(", "arity": )", arity,
                R"(, "dtype": "float32", "shape": []})");
  };
  CHECK(place(token("neg", 1)).empty());
  CHECK(place(token("sub", 2)) == Texts{"3:1 parent-count"});
  CHECK(place(token("sub", 1)) == Texts{"3:1 parent-count"});
  CHECK(place(token("input", 0)) == Texts{"3:1 invalid-interface"});
  CHECK(place(token("subb", 1)) == Texts{"3:10 unknown-operator"});
  CHECK(place(R"({"ref": 4294967296})") == Texts{"2:2 invalid-parent"});
  CHECK(place("") == Texts{"2:1 invalid-interface"});
}

TEST_CASE("weights and integers are erased and made up, but a common number keeps its value") {
  const auto skeleton = [](std::string_view weight) {
    return tokens::write(
        *program_of(main_of(text("%w = stablehlo.constant dense<", weight, R"(> : tensor<2xf32>
      %s = stablehlo.constant dense<[0.5, 0.5]> : tensor<2xf32>
      %i = stablehlo.constant dense<[3, 4]> : tensor<2xi32>
      return %s, %i, %w : tensor<2xf32>, tensor<2xi32>, tensor<2xf32>)"))));
  };
  const std::string file = skeleton("[7.0, 8.0]");
  CHECK(file == skeleton("[-1.0, 9.0]"));
  CHECK(places_of(file) == Texts{"stand-in-weights"});
  const std::string outputs = outputs_of(program_of(file));
  CHECK(outputs.starts_with("0.5 0.5 | 0 0 | 0."));
  CHECK(outputs == outputs_of(program_of(file)));
}

TEST_CASE("a deep graph whose every node is used twice takes two tokens for each") {
  constexpr std::size_t depth = 50'000;
  Graph graph;
  NodeId last = graph.input(pair);
  for (std::size_t i = 0; i < depth; ++i) {
    last = graph.add("add", {last, last});
  }
  CHECK(tokens::skeleton_of(graph.program()).tokens.size() == (2 * depth) + 1);
}

}  // namespace
}  // namespace ulpscope::testing
