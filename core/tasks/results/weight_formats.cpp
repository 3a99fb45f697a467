#include "tasks/results/results.hpp"

namespace ulpscope::results {

void describe(Fields<weight_formats::TunedWeight>& weight) {
  using weight_formats::TunedWeight;
  weight.name("TunedWeight", "Weights that one node reads take a format together.");
  weight.add("name", &TunedWeight::name, "Its own, or else that of the module that reads it.");
  weight.add("count", &TunedWeight::count);
  weight.add("nodes", by_name(&TunedWeight::readers), "The products and lookups that read it.");
  weight.add("bytes", &TunedWeight::bytes, "In each of the formats.");
}

void describe(Fields<weight_formats::Reading>& reading) {
  using weight_formats::Reading;
  reading.name("Reading");
  reading.add("amount", &Reading::amount,
              "The relative error, the KL divergence, the share of decisions that change, or 1 "
              "less the worst row's cosine similarity. It is infinite if the run breaks.");
  reading.add("relativeError", &Reading::relative_error);
  reading.add("damage", &Reading::damage);
}

void describe(Fields<weight_formats::Point>& point) {
  using weight_formats::Point;
  point.name("SizePoint", "One choice of formats, run whole on the samples of the search.");
  point.add("plan", spelled(&Point::plan));
  point.add("weightBytes", &Point::bytes, "Of all constants and weights, with their scales.");
  point.add(
      "choices", [](auto& it) { return Indices{it.assignment.begin(), it.assignment.end()}; },
      "For each weight, its place among the formats.");
  point.include([](auto& it) -> const weight_formats::Reading& { return it; });
  point.add("heldBack", &Point::held_back, "Null unless it was run on the samples held back.");
  point.add("withinLimit", &Point::is_within_limit, "On all the samples that it was run on.");
}

void describe(Fields<weight_formats::Headroom>& headroom) {
  using weight_formats::Headroom;
  headroom.name("Headroom");
  headroom.add("node", by_name(&Headroom::origin));
  headroom.add("format", spelled(&Headroom::format));
  headroom.add("largest", &Headroom::largest);
  headroom.add("bits", &Headroom::bits, "How many times that could double.");
}

void describe(Fields<weight_formats::Report>& report) {
  using weight_formats::Report;
  const auto of_best = [](auto read) {
    return [read](const Report& it) {
      return it.best.transform([&](std::size_t best) { return read(it.points[best]); });
    };
  };
  report.name("WeightTuning");
  report.mention_among(&Report::origins);
  report.add_choice("result", &Report::result, Report::result_names,
                    "There is an answer for `complete`, and for `sufficient`, where the search "
                    "ended early.");
  report.add("passed", [](auto& it) { return it.best.has_value(); }, "Whether there is an answer.");
  report.add(
      "whyNoAnswer",
      [](auto& it) { return it.best ? std::nullopt : std::optional{why_no_answer(it)}; },
      "With what to try.");
  report.add("plan", of_best([](const auto& point) { return to_text(point.plan); }));
  report.add("weightBytes", of_best([](const auto& point) { return point.bytes; }),
             "Of all constants and weights, with their scales.");
  report.add("weightBytesBefore", &Report::bytes_before);
  report.add("leastWeightBytes", &Report::least_bytes, "With each weight in its smallest format.");
  report.add("maxBytes", &Report::max_bytes, "The size asked for in place of a limit.");
  report.add_choice(
      "measure", [](auto& it) { return it.aim.measure; }, Damage::kind_names,
      "What the amounts are of: `output`, `kl`, `agreement` or `cosine`.");
  report.add(
      "limit",
      [](auto& it) { return it.max_bytes ? std::nullopt : std::optional{it.aim.allowance()}; },
      "On the amount.");
  report.add(
      "limitText",
      [](auto& it) {
        return it.max_bytes ? std::nullopt : std::optional{ulpscope::describe(it.aim.limit)};
      },
      "All the limits, as they stand in a sentence.");
  report.add("formats", &Report::formats);
  report.add("weights", &Report::weights, "In the order computed.");
  report.add("points", &Report::points, "In the order tried.");
  report.add("best", &Report::best, "The answer's place among the points.");
  report.add("searchedSamples", &Report::searched_count);
  report.add("heldBackSamples", &Report::held_back_count);
  report.add("headroom", &Report::headroom,
             "Of the tightest node with less range than float32, if the answer has one. It is "
             "found last.");
  report.add("trials", &Report::trials);
  report.add("expectedTrials", &Report::expected_trials);
  report.include(&Report::inputs);
}

}  // namespace ulpscope::results
