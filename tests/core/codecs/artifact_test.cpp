#include "codecs/artifact/writer.hpp"
#include "codecs/files.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using Codes = std::vector<std::string>;

/// Node n is on line n + 2, and the last is the output. Each text holds a node's keys but `id`.
std::string artifact_of(const std::vector<std::string>& nodes,
                        std::string_view root = R"("format": "torchlean.ir.v2", "input_ids": [])") {
  std::string file = text("{", root, R"(, "output_ids": [)", nodes.size() - 1, R"(], "nodes": [)");
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    file += text(id > 0 ? "," : "", "\n{\"id\": ", id, ", ", nodes[id], "}");
  }
  return file + "]}";
}

constexpr std::string_view version_1 = R"("format": "torchlean.ir.v1", "input_id": 0)";

std::string constant(std::string_view dtype, std::string_view shape, std::string_view weights) {
  return text(R"("kind": "const", "parents": [], "dtype": )", dtype, R"(, "shape": )", shape, ", ",
              weights);
}

Diagnostics diagnostics_of(const std::string& file, Severity severity = Severity::error) {
  Diagnostics diagnostics = read_model(file)->model().diagnostics;
  std::erase_if(diagnostics, [&](const Diagnostic& found) { return found.severity != severity; });
  return diagnostics;
}

Tensor output_of(const std::string& file, const std::vector<Tensor>& arguments = {}) {
  const auto source = read_model(file);
  REQUIRE(codes_of(diagnostics_of(file)) == Codes{});
  return interpret(source->specialise(arguments).value(), arguments).value().outputs[0];
}

std::string rewritten(const std::string& file) {
  return artifact::write(read_model(file)->model().program.value());
}

TEST_CASE("a word of any width keeps every bit, however it is written") {
  // 2^112 + 1, which no double holds.
  const Word word = Word{1}.with_bit(112);
  for (const char* const spelling :
       {"5192296858534827628530496329220097", "5192296858534827628530496329220097.00",
        "51922968585348276285304963292200970e-1", R"("0x10000000000000000000000000001")"}) {
    const std::string file =
        artifact_of({constant(R"("float128")", "[]", text(R"("bits": [)", spelling, "]"))});
    CHECK(output_of(file).at(0) == word);
    CHECK(output_of(rewritten(file)).at(0) == word);
  }
}

TEST_CASE("a natural is whole and not negative") {
  for (const char* const extent : {"-1", "1.5", "1e-400", "\"1\"", "null"}) {
    const auto file = artifact_of({constant(R"("float32")", text("[", extent, "]"), R"("a": 0)")});
    CHECK(codes_of(diagnostics_of(file)) == Codes{"invalid-field@0"});
  }
}

TEST_CASE("decimals pass through float64, keep the sign of zero, and lose to words") {
  const auto value_of = [](std::string_view weights) {
    return output_of(artifact_of({constant(R"("float128")", "[1, 1]", weights)}));
  };
  CHECK(value_of(R"("values": [0.1])") == numbers(formats::float128, {1, 1}, {0.1}));
  CHECK(shown(value_of(R"("values": [[-0.0]])")) == "-0");
  CHECK(shown(value_of(R"("values": "unread", "bits": [0])")) == "0");
}

TEST_CASE("an untyped artifact takes the format of its first argument") {
  const std::string file =
      artifact_of({R"("kind": "input", "parents": [], "shape": [1, 2])",
                   R"("kind": "const", "parents": [], "shape": [1, 2], "values": [257, 0])",
                   R"("kind": "add", "parents": [0, 1], "shape": [1, 2])",
                   R"("kind": "reduce_sum", "parents": [2], "shape": [1], "axis": 1)"},
                  version_1);
  CHECK(shown(output_of(file, {numbers(formats::float32, {1, 2}, {1, 1})})) == "259");
  CHECK(shown(output_of(file, {numbers(formats::bfloat16, {1, 2}, {1, 1})})) == "256");
}

TEST_CASE("early kinds are read under version 1 only") {
  const std::vector<std::string> nodes{
      R"("kind": "input", "parents": [], "shape": [1, 2, 2])",
      R"("kind": "avg_pool2d_pad", "parents": [0], "shape": [1, 2, 2], "kH": 2, "kW": 2,
         "stride": 2, "padding": 1)"};
  const Tensor x = numbers(formats::float32, {1, 2, 2}, {4, 8, 12, 16});
  CHECK(shown(output_of(artifact_of(nodes, version_1), {x})) == "1 2 3 4");
  const auto later = artifact_of(nodes, R"("format": "torchlean.ir.v2", "input_ids": [0])");
  CHECK(diagnostics_of(later).at(0).fix == R"(write it as "avg_pool")");
}

TEST_CASE("a diagnostic points at the value at fault, whatever the line ends") {
  const std::string file = artifact_of({constant(R"("float32")", "[2]", R"("values": [1, 2])"),
                                        R"("axis": 7, "kind": "softmax", "parents": [0],
                                           "shape": [2], "dtype": "float32")"});
  std::string saved_on_windows = "\xef\xbb\xbf";
  for (const char character : file) {
    saved_on_windows += character == '\n' ? "\r\n" : std::string(1, character);
  }
  for (const std::string& variant : {file, saved_on_windows}) {
    const Location place = *diagnostics_of(variant).at(0).location;
    CHECK(place.begin == Position{3, 19});
    CHECK(place.end == Position{3, 20});
  }
}

TEST_CASE("a node that cannot be read does not put its children at fault") {
  const std::string file =
      artifact_of({constant(R"("float33")", "[2]", R"("bits": [1, 2])"),
                   R"("kind": "relu", "parents": [0], "shape": [2], "dtype": "float32")",
                   R"("kind": "Relu", "parents": [1], "shape": [2], "dtype": "float32")",
                   R"("kind": "relu", "parents": [2], "shape": [2], "dtype": "float32")"});
  const Diagnostics errors = diagnostics_of(file);
  CHECK(codes_of(errors) == Codes{"invalid-type@0", "unknown-operator@2"});
  CHECK(errors.at(1).fix == R"(write "relu")");
  CHECK(read_model(file)->model().origins->size() == 4);
}

TEST_CASE("what is not an artifact is refused with its cause") {
  const auto says = [](const std::string& file, std::string_view words) {
    const Diagnostic fault = diagnostics_of(file).at(0);
    CAPTURE(fault.message);
    CHECK((fault.message + fault.fix).contains(words));
  };
  says("", "empty");
  says(R"({"a": [1, 2)", "cut short");
  says(R"({"a": [NaN]})", "no NaN");
  says(R"({"a": [1,]})", "comma");
  says("{'a': 1}", "json.dump");
  says(R"({"artifact": {"steps": []}})", "later TorchLean");
  says(R"({"inputs": []})", "holds inputs");
  says("{\"a\": " + std::string(100'000, '['), "levels deep");
}

TEST_CASE("described types are equal by value, and stop a run with a warning") {
  const std::string file = artifact_of(
      {constant(R"({"kind": "named", "name": "a.b", "parameters": [1]})", "[]", R"("bits": 0)"),
       R"("kind": "relu", "parents": [0], "shape": [],
          "dtype": {"parameters": [1.0], "name": ["a", "b"], "kind": "named"})"});
  CHECK(diagnostics_of(file).empty());
  CHECK(codes_of(diagnostics_of(file, Severity::warning)) == Codes{"unsupported-type@0"});
}

TEST_CASE("notes name the nodes on which TorchLean departs") {
  const std::string unary = R"("parents": [0], "shape": [], "dtype": "float32", "kind": )";
  const std::string file =
      artifact_of({constant(R"("float32")", "[]", R"("bits": [0])"), unary + R"("exp")",
                   unary + R"("erf")", unary + R"("sin")", unary + R"("neg")"});
  const Diagnostics notes = diagnostics_of(file, Severity::note);
  CHECK(codes_of(notes) == Codes{"torchlean-refuses@2", "torchlean-differs@1"});
  CHECK(notes.at(1).message.contains("nodes 1 and 3"));
}

TEST_CASE("a random node draws by its place among the expanded operations") {
  const auto draw = [](int seed) {
    return text(R"("kind": "rand_uniform", "parents": [], "shape": [2, 2], "seed": )", seed);
  };
  const std::string reduction =
      R"("kind": "reduce_sum", "parents": [0], "shape": [1, 1], "axes": [0, 1], "keepdim": true)";
  const std::string file = artifact_of({draw(0), reduction, draw(10)});
  CHECK(output_of(file) == output_of(artifact_of({draw(15)})));
  CHECK(output_of(file) == output_of(rewritten(file)));
}

TEST_CASE("a splat is saved as a scalar and a broadcast, and later draws do not move") {
  Graph graph;
  graph.constant(Tensor::splat(formats::float16, {1000, 1000}, Word{0x3c00}));
  graph.add("rand_uniform", {}, {formats::float16, {4}}, {{"seed", Index{0}}});
  const std::string file = artifact::write(graph.checked());
  CHECK(file.contains(R"("bits": [15360])"));
  CHECK(output_of(file) == interpret(graph.checked(), {})->outputs[0]);
}

TEST_CASE("a damaged artifact is refused with a place in it, or else is valid") {
  const std::string file = artifact_of(
      {constant(R"("float16")", "[1, 2, 3]", R"("values": [[[1, 2, 3], [4, 5, 6]]])"),
       R"("kind": "multihead_attention", "value_kind": "tuple", "parents": [0, 0, 0],
          "tuple_shapes": [[1, 2, 3]], "num_heads": 1, "batch_first": true, "dropout_zero": true,
          "embed_dim": 3, "scale": 0.5, "q_bias": [1, 2, 3])",
       R"("kind": "tuple_getitem", "parents": [1], "index": 0, "shape": [1, 2, 3], "dtype": "float16")",
       R"("kind": "max_pool", "parents": [2], "shape": [1, 2, 2], "dtype": "float16",
          "spatial_rank": 1, "kernel": [2], "stride": [2], "padding": [1])"});
  REQUIRE(codes_of(diagnostics_of(file, Severity::warning)) == Codes{"missing-weight@2"});
  constexpr std::string_view replacements = "0129-[]{}\",:e. ";
  std::mt19937 generator{6};
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = file;
    damaged[1 + (generator() % (file.size() - 1))] =
        replacements[generator() % replacements.size()];
    CAPTURE(damaged);
    const auto source = read_model(damaged);
    const Model& model = source->model();
    CHECK((model.program.has_value() || model.diagnostics.at(0).location.has_value()));
  }
}

}  // namespace
}  // namespace ulpscope::testing
