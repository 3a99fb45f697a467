// Each task from a file to its answer, so that the sanitizers see them. The library's tests, which
// cannot run under those, go into the corners.

#include <algorithm>

#include "codecs/files.hpp"
#include "support/argument_error.hpp"
#include "tasks/compare.hpp"
#include "tasks/convert.hpp"
#include "tasks/extract.hpp"
#include "tasks/inspect.hpp"
#include "tasks/results/results.hpp"
#include "tasks/run.hpp"
#include "tasks/strip.hpp"
#include "tasks/tune.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

/// 300² is past float16's largest number, although its root is not.
constexpr std::string_view root_of_square =
    "x = [300, 3]\nsquare = x * x\nroot = sqrt(square)\nhalf = root / 2";

constexpr std::string_view margin = R"(
  func.func @main(%price: tensor<2xf32>, %cost: tensor<2xf32>) -> tensor<2xf32> {
    %margin = stablehlo.subtract %price, %cost : tensor<2xf32>
    return %margin : tensor<2xf32>
  })";

GivenInput given_file(const std::string& path, const std::string& text) {
  return {.content = File{path, text}};
}

InputRequest prices(const std::string& path, const std::string& text) {
  return {.given = {given_file(path, text)}};
}

std::string first_output(std::string_view model, const InputRequest& inputs, const Plan& plan) {
  return shown(run_model(*read_model(model), inputs, plan).value().outputs.at(0));
}

TEST_CASE("each input gets the tensor or the column of its name") {
  const Plan plan = parse_plan("declared");
  CHECK(first_output(margin, prices("i.json", R"({"cost": [1, 2], "price": [10, 20]})"), plan) ==
        "9 18");
  CHECK(first_output(margin, prices("t.csv", "cost,price\n1,10\n2,20"), plan) == "9 18");
}

TEST_CASE("a further dimension holds samples, and labels are set apart") {
  const InputRequest inputs =
      prices("i.json",
             R"({"price": [[10, 20], [30, 40], [50, 60]], "cost": [1, 2], "labels": [1, 0, 1]})");
  const Prepared prepared = prepare(*read_model(margin), inputs).value();
  CHECK(prepared.samples.size() == 3);
  CHECK(shown(prepared.labels.value()) == "1 0 1");
  CHECK(first_output(margin, inputs, parse_plan("declared")) == "9 18 29 38 49 58");
}

TEST_CASE("random inputs follow their seed, and an input of the wrong shape is refused") {
  const Plan plan = parse_plan("declared");
  CHECK(first_output(margin, {.seed = 1}, plan) == first_output(margin, {.seed = 1}, plan));
  CHECK(first_output(margin, {.seed = 1}, plan) != first_output(margin, {.seed = 2}, plan));
  const auto source = read_model(margin);
  CHECK(!prepare(*source, prices("i.json", R"({"price": [1, 2, 3], "cost": [1, 2]})")));
  CHECK_THROWS_AS((void)prepare(*source, {.recipes = {"no-such-kind"}}), ArgumentError);
}

TEST_CASE("a comparison blames the overflow, and finds the plan that was observed") {
  const CompareReport report =
      compare_model(*read_model(root_of_square),
                    {.plans = {parse_plan("float16"), parse_plan("float32")},
                     .observed = {given_file("seen.json", "[150, 1.5]")}})
          .value();
  CHECK(shown(report.plans.at(0).outputs.at(0)) == "Infinity 1.5");
  const Cause& cause = report.plans[0].cause.value();
  CHECK(cause.kind == Cause::Kind::overflow);
  CHECK(name_text(report.origins->at(cause.origin.value()).name) == "square");
  CHECK(report.plans.at(1).is_within_limit());
  CHECK(report.observed.value().match.closest.value() == 1);
}

TEST_CASE("a comparison becomes a tree in which nodes have their names") {
  using results::Tree;
  const auto at = [](const Tree& tree, std::string_view key) -> const Tree& {
    const auto& entries = std::get<Tree::Record>(tree.value);
    const auto entry = std::ranges::find(entries, key, &Tree::Entry::key);
    REQUIRE(entry != entries.end());
    return entry->value;
  };
  const auto report = compare_model(*read_model(root_of_square), {.plans = {parse_plan("f16")}});
  const Tree tree = results::tree_of(report);
  const Tree& plan = std::get<Tree::List>(at(tree, "plans").value).at(0);
  CHECK(std::get<bool>(at(tree, "ok").value));
  CHECK(std::get<std::string>(at(plan, "verdict").value) == "not-finite");
  CHECK(std::get<std::string>(at(at(plan, "cause"), "name").value) == "square");
}

TEST_CASE("a node's value is that of the plan") {
  const auto source = read_model(root_of_square);
  const InspectedRun run{.plan = parse_plan("float16")};
  CHECK(shown(node_value(*source, run, "square").value().tensor) == "Infinity 9");
  CHECK_THROWS_AS((void)explain(*source, run, "square", 2), ArgumentError);
}

TEST_CASE("tuning finds a plan under which the model is right") {
  const TuneReport report =
      tune_model(*read_model(root_of_square), {.plan = parse_plan("float16")}).value();
  CHECK(report.result == TuneReport::Result::minimal);
  CHECK(std::ranges::contains(report.keep, "square"));
  CHECK(!std::ranges::contains(report.keep, "half"));
  CHECK(first_output(root_of_square, {}, report.plan) == "150 1.5");
}

TEST_CASE("an extract overflows on its own") {
  const ExtractReport report =
      extract_model(*read_model(root_of_square), {.plan = parse_plan("float16")}).value();
  CHECK(report.has_same_fault);
  CHECK(first_output(report.extract.text, {}, report.extract.plan).contains("Infinity"));
  CHECK(!first_output(report.extract.text, {}, parse_plan("float32")).contains("Infinity"));
}

TEST_CASE("a converted model has its plan built in") {
  const auto source = read_model(root_of_square);
  for (const std::string_view target : {"artifact", "stablehlo"}) {
    const Converted saved = convert_model(*source, {}, parse_plan("float16"), target).value();
    CHECK(first_output(saved.text, {}, parse_plan("declared")) == "Infinity 1.5");
  }
}

TEST_CASE("a stripped file keeps the inputs and nothing else") {
  const GivenInput table = given_file("t.csv", "buyer,cost,price\nAda,1,10\nGrace,2,20");
  const StrippedTensors stripped = strip_tensors(*read_model(margin), {.inputs = {table}}).value();
  REQUIRE(stripped.files.inputs.size() == 1);
  CHECK(!std::get<File>(stripped.files.inputs[0].content).bytes.contains("Grace"));
  CHECK(first_output(margin, {.given = stripped.files.inputs}, parse_plan("declared")) == "9 18");
}

}  // namespace
}  // namespace ulpscope::testing
