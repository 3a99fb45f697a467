#include "analysis/tuning.hpp"

#include <algorithm>

#include "analysis/trials.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using formats::float32;

TEST_CASE("the few that are needed are found among many, in few trials") {
  const Selection needed{3, 40, 41, 700};
  int trials = 0;
  const auto [best, is_complete] = search_small_selection(1000, [&](const Selection& selection) {
    ++trials;
    return std::ranges::includes(selection, needed);
  });
  CHECK(is_complete);
  CHECK(best == needed);
  CHECK(trials < 100);
}

TEST_CASE("no one member can be dropped, even where adding one can do harm") {
  std::mt19937 generator{1};
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<int> gains(1 + (generator() % 30));
    std::ranges::generate(gains, [&] { return static_cast<int>(generator() % 12) - 3; });
    const auto works = [&](const Selection& selection) {
      int total = 0;
      for (const std::size_t place : selection) {
        total += gains[place];
      }
      return total >= 15;
    };
    const auto [best, is_complete] = search_small_selection(gains.size(), works);
    CHECK(is_complete);
    CHECK((best ? works(*best) : std::ranges::fold_left(gains, 0, std::plus{}) < 15));
    for (const std::size_t member : best.value_or(Selection{})) {
      Selection rest = *best;
      std::erase(rest, member);
      CHECK(!works(rest));
    }
  }
}

TEST_CASE("a search that is ended gives the best that it has seen to work") {
  int trials = 0;
  const auto [best, is_complete] = search_small_selection(64, [&](const Selection& selection) {
    return ++trials > 8 ? std::nullopt : std::optional{std::ranges::contains(selection, 20)};
  });
  CHECK(!is_complete);
  CHECK(std::ranges::contains(best.value(), 20));
  CHECK(trials == 9);
}

TEST_CASE("a trial that reuses what lies upstream equals a whole run, and its cost is counted") {
  std::mt19937 generator{2};
  const auto random = [&](const Shape& shape) {
    return float32s(shape, random_floats(generator, shape.element_count()));
  };
  Graph graph;
  const NodeId x = graph.input({float32, {2, 4}});
  const NodeId layer = graph.add("linear", {graph.add("tanh", {x})}, {float32, {2, 4}}, {},
                                 {{"weight", {random({4, 4})}}, {"bias", {random({4})}}});
  const NodeId mixed = graph.add("add", {layer, graph.add("sin", {x})});
  graph.add("matmul", {mixed, graph.constant(random({4, 3}))}, {float32, {2, 3}});
  const CheckedProgram program = graph.checked();
  const SampleOutputs samples{{random({2, 4})}, {random({2, 4})}};
  const SampleOutputs reference{interpret(program, samples[0])->outputs,
                                interpret(program, samples[1])->outputs};
  const std::vector<Site> sites = sites_near(*program, {&layer, 1});
  CHECK(name_of(*program->origins, sites.at(1)) == "2.weight");

  for (const char* const spelling : {"bf16,round=stochastic", "autocast-float16", "fp8"}) {
    const Plan plan = parse_plan(spelling);
    const Yardstick yardstick{RunnableProgram::of(program).value(), samples, reference,
                              SampleOutputs(2)};
    Trials trials{program, plan, samples, yardstick, {1e9}};
    for (int trial = 0; trial < 30; ++trial) {
      std::vector<Site> kept = sites;
      std::erase_if(kept, [&](const Site& /*site*/) { return generator() % 3 != 0; });
      CHECK(trials.attempt(kept).error == trials.confirm(kept).error);
    }
  }

  Plan plan = parse_plan("f16");
  plan.keep = {"2", "2.weight"};
  const Cost cost = cost_of(*program, treatments_of(*program, plan));
  CHECK(cost.weight_bytes == (16 * 4) + (4 * 2) + (12 * 2));
  CHECK(cost.kept_multiply_adds == 2 * 4 * 4);
  CHECK(cost.multiply_adds == (2 * 4 * 4) + (2 * 4 * 3));
}

}  // namespace
}  // namespace ulpscope::testing
