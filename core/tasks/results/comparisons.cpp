#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

struct WordedVerdict {
  Verdict verdict;
  /// On the error.
  double limit;
  Damage damage;
  std::string hidden_damage;
};

void describe(Fields<WordedVerdict>& worded) {
  worded.name("WordedVerdict", "Of one output, or of all, where it goes by the worst.");
  worded.add_choice(
      "verdict", &WordedVerdict::verdict, verdict_names,
      "Only `within` is an approval. `usual` is over a limit that nobody gave, but "
      "no further than is usual for the format. `unmeasured` is within it, but on "
      "random inputs that stood in for given ones. `diverged` changes a shape, a branch "
      "or a count, and has no outputs. `unquantised` is within the limit, but its `weights=` or "
      "`operands=` found nothing to quantise.");
  worded.add(
      "verdictText", [](auto& it) { return verdict_text(it.verdict, it.limit, it.damage); },
      R"(Such as "over 0.01, as is usual for the format".)");
  worded.add(
      "againstLimit", [](auto& it) { return against_limit(it.limit, it.damage); },
      R"(Such as "over 0.01" or "meets cosine 0.99", whatever else the verdict says.)");
  worded.add("damage", &WordedVerdict::damage);
  worded.add("hiddenDamage", or_null(&WordedVerdict::hidden_damage),
             "A sentence on what neither the error nor the cause shows: damage to a part, and "
             "changed decisions.");
}

struct ComparedOutput : OutputQuality {
  Tensor tensor;
  WordedVerdict worded;
};

/// Of a plan, or of what was observed.
template <class Report>
std::vector<ComparedOutput> compared_outputs(const Report& report) {
  std::vector<ComparedOutput> outputs;
  for (std::size_t i = 0; i < report.outputs.size(); ++i) {
    const OutputQuality& quality = report.qualities[i];
    const WordedVerdict worded{verdict_on_output(report.verdict, quality),
                               report.limit.held_error(), quality.damage, report.hidden_damage[i]};
    outputs.push_back({quality, report.outputs[i], worded});
  }
  return outputs;
}

void describe(Fields<ComparedOutput>& output) {
  output.name("OutputComparison");
  output.add("tensor", &ComparedOutput::tensor, "Of all the samples, batched as the inputs were.");
  output.add_choice("kind", &OutputQuality::kind, output_kind_names,
                    "What it was said to be, or else what it looks like.");
  output.include(&OutputQuality::distance);
  output.add("largestError", &OutputQuality::largest_error);
  output.add("largestUlps", &OutputQuality::largest_ulps,
             "In units of the last place that the output's format has at the reference. Null for "
             "integers.");
  output.add("correctDigits", &OutputQuality::correct_digits,
             "-log10 of the relative error, and at least 0.");
  output.include(&ComparedOutput::worded);
  output.add("decisions", &OutputQuality::decisions,
             "Null for floats that do not look like scores.");
  output.add("topAgreement", &OutputQuality::agreement,
             "The share of the decisions that are the reference's.");
  output.add("accuracy", &OutputQuality::accuracy,
             "The share of rows whose class is the label, or a causal language model's next token. "
             "Null without either.");
  output.add("perplexity", &OutputQuality::perplexity, "Of scores, by the same labels or tokens.");
  output.add(
      "kl", &OutputQuality::kl,
      "The mean over the rows of KL(reference ‖ this), in nats. Null unless they are scores, "
      "or it has a limit.");
  output.add("cosine", &OutputQuality::cosine,
             "The mean cosine similarity of the rows. Null unless they are embeddings, or it has a "
             "limit.");
  output.add("leastCosine", &OutputQuality::least_cosine, "That of the worst row.");
  output.add("snr", &OutputQuality::snr,
             "The signal-to-noise ratio in decibels. Null unless it is sound or a picture.");
  output.add("nextTokens", &OutputQuality::next_tokens,
             "For the first three lines that a causal language model was given.");
}

struct ComparedNode : NodeStatistics {
  OriginId origin;
};

std::vector<ComparedNode> compared_nodes(const std::vector<NodeStatistics>& by_origin) {
  std::vector<ComparedNode> nodes;
  for (OriginId id = 0; id < by_origin.size(); ++id) {
    if (by_origin[id].element) {
      nodes.push_back({by_origin[id], id});
    }
  }
  return nodes;
}

void describe(Fields<ComparedNode>& node) {
  const auto counted = [](RangeUse NodeStatistics::* use) {
    return [=](const NodeStatistics& it) {
      return (it.*use).format ? std::optional{it.*use} : std::nullopt;
    };
  };
  node.name("NodeComparison");
  node.add("name", by_name(&ComparedNode::origin));
  node.add("typeName", [](auto& it) { return to_text(*it.element); }, "As the plan stores it.");
  node.add(
      "error", [](auto& it) { return it.has.relative_error(); },
      "The error that it has, against the reference run.");
  node.add(
      "errorMade", [](auto& it) { return it.made.relative_error(); },
      "The error that it made, against the reference arithmetic on the same operands.");
  node.add("flags", &NodeStatistics::flags);
  node.add(
      "notFinite", [](auto& it) { return it.has.mismatches(); },
      "How many of its values differ from the reference by a NaN or an infinity.");
  node.add("range", counted(&NodeStatistics::result), "Null unless the result is a float.");
  node.add("operandRange", counted(&NodeStatistics::operands),
           "Of its own weights, and of quantised operands once they are scaled.");
  node.add(
      "exponents", &NodeStatistics::exponents,
      "Before rounding, `counts[i]` values lie from 2^(first + i) up to the next power of two.");
}

struct KeptNodes : MeasuredNodes {};

void describe(Fields<KeptNodes>& kept) {
  kept.name("MeasuredNodes", "The nodes as they were measured for a cause or a warning.");
  kept.add("nodes", [](auto& it) { return compared_nodes(it.nodes); });
  kept.add("sample", &MeasuredNodes::sample, "Null if they are of all the samples.");
}

struct Standing : WordedVerdict {
  bool is_finite;
  double error;
};

template <class Report>
WordedVerdict verdict_on_all(const Report& report, const Damage& worst) {
  return {report.verdict, report.limit.held_error(), worst,
          report.outputs.empty() ? "" : report.hidden_damage[worst.output]};
}

void describe(Fields<Standing>& standing) {
  standing.name("Standing", "How outputs stand to their limit.");
  standing.add("finite", &Standing::is_finite);
  standing.add("relativeError", &Standing::error,
               "The largest of the outputs' errors, against the reference.");
  standing.add("limit", &Standing::limit,
               "On the error. It is infinite where only other measures were given limits.");
  standing.include([](auto& it) -> const WordedVerdict& { return it; });
  standing.add(
      "withinLimit", [](auto& it) { return it.verdict == Verdict::within; },
      "Whether the verdict is `within`.");
}

struct ReferenceReport : PlanReport {};

void describe(Fields<ReferenceReport>& reference) {
  reference.add("plan", spelled(&PlanReport::plan));
  reference.add("finite", &PlanReport::is_finite);
  reference.add("outputs", compared_outputs<PlanReport>);
}

}  // namespace

void describe(Fields<CompareProgress>& progress) {
  progress.name("Progress");
  progress.add_choice(
      "stage", &CompareProgress::stage, CompareProgress::stage_names,
      "All plans are run first. Then the nodes are measured of those whose findings need that, "
      "unless all were. Then a cause is sought for each plan that needs one.");
  progress.add("plan", &CompareProgress::plan,
               "The place in `plans` of the one whose cause is being sought.");
  progress.add("done", &CompareProgress::done, "From 0 to 1, within the stage.");
}

void describe(Fields<ReferenceRun>& run) {
  run.name("ReferenceRun", "What a verdict needs of the reference, for a study in another thread.");
  run.add("outputs", &ReferenceRun::outputs, "By sample.");
  run.add("witnesses", &ReferenceRun::witnesses,
          "By sample, the scores behind the integer outputs.");
}

void describe(Fields<PlanRuns>& runs) {
  runs.add("count", &PlanRuns::count, "Of the plans that had not run before.");
}

void describe(Fields<Damage>& damage) {
  const auto axis = [](auto& it) {
    return it.kind == Damage::Kind::channel ? std::optional{it.axis} : std::nullopt;
  };
  const auto index = [](auto& it) {
    return it.index == Damage::all ? std::nullopt : std::optional{it.index};
  };
  damage.name("Damage", "What is furthest past its limit, or nearest to it.");
  damage.add_choice("kind", &Damage::kind, Damage::kind_names,
                    "The relative error of a whole output, of one sample or of one channel; the "
                    "share of the probability that moves to other classes; or the share of "
                    "decisions that change, near ties aside. With limits of their own: the KL "
                    "divergence, 1 less the agreement, and 1 less the worst cosine similarity.");
  damage.add("output", &Damage::output, "Its place among the model's outputs.");
  damage.add("axis", axis, "Of a channel.");
  damage.add("index", index, "The channel or the sample, if it is of one.");
  damage.add("error", &Damage::error);
  damage.add("limit", &Damage::limit,
             "The plan's limit, or the multiple of it that this kind is allowed.");
  damage.add(
      "message", [](auto& it) { return describe(it); }, R"(Such as "sample 3 is off by 40%".)");
}

void describe(Fields<TokenChoice>& choice) {
  choice.add("token", &TokenChoice::token);
  choice.add("probability", &TokenChoice::probability);
}

void describe(Fields<NextTokens>& next) {
  next.name("NextTokens", "How a language model would go on with one line.");
  next.add("sample", &NextTokens::sample);
  next.add("context", &NextTokens::context, "The ids of the line's last few tokens.");
  next.add("choices", &NextTokens::choices, "The likeliest first. Empty if a score is NaN.");
}

void describe(Fields<Decisions>& decisions) {
  decisions.name(
      "Decisions",
      "The top class of each row of scores, or each element of an integer or bool output.");
  decisions.add("count", &Decisions::count);
  decisions.add("changed", &Decisions::changed);
  decisions.add("nearTies", &Decisions::near_ties,
                "Those of the changed that were all but tied in the reference.");
}

void describe(Fields<RangeUse>& use) {
  use.name("RangeUse", "How values sit in the range of their format.");
  use.add(
      "format", [](auto& it) { return *it.format; },
      "For integers and NF4, the format in which the values are scaled.");
  use.add("typeName", [](auto& it) { return to_text(it.element()); }, "What they round to.");
  use.add("count", &RangeUse::count);
  use.add("overflowed", &RangeUse::overflowed,
          "Past the largest number, and stored as an infinity or a NaN.");
  use.add("saturated", &RangeUse::saturated, "Past the largest number, and stored as that.");
  use.add("zeroed", &RangeUse::zeroed);
  use.add("subnormal", &RangeUse::subnormal);
  use.add("largest", &RangeUse::largest, "The largest finite magnitude before rounding.");
  use.add("headroom", &RangeUse::headroom,
          "How many times that could double before it overflows. Null if all values are zero, and "
          "for integers and NF4.");
}

void describe(Fields<Histogram>& histogram) {
  histogram.add("first", &Histogram::first);
  histogram.add("counts", &Histogram::counts);
}

void describe(Fields<Suspect>& suspect) {
  suspect.add("name", by_name(&Suspect::origin));
  suspect.add("effect", &Suspect::effect);
}

void describe(Fields<Iteration>& iteration) {
  iteration.name("Iteration");
  iteration.add("loop", by_name(&Iteration::loop));
  iteration.add("number", &Iteration::number, "From 0.");
}

void describe(Fields<Change>& change) {
  change.name("Change", "What a plan decides otherwise than the reference.");
  change.add("name", by_name(&Change::origin), "The node that decides.");
  change.add_choice("decides", &Change::decision, ops::decision_names,
                    "Dimensions or bounds that it is given, how many elements it selects, its "
                    "branch, the most iterations that it makes, or when it ends.");
  change.add("expected", &Change::expected,
             R"(The reference's, such as "5", "[2, 3]" or "true". An exit counts iterations.)");
  change.add("found", &Change::found, R"(The plan's. Of a loop that goes on it is "more than 5".)");
  change.add("iterations", &Change::iterations, "The outermost loop first.");
}

void describe(Fields<Story>& story) {
  story.name("Story", "One of the usual ways in which a format ruins a result.");
  story.add_choice("kind", &Story::kind, Story::kind_names);
  story.add("name", by_name(&Story::origin), "Where it happens, which may be after the cause.");
  story.add("message", &Story::message);
  story.add("remedy", &Story::remedy, "What to change in the model's own code.");
  story.add("count", &Story::count, "Of flipped choices, iterations, terms or outlier channels.");
  story.add("total", &Story::total, "Of choices or channels.");
  story.add(
      "magnitude", &Story::magnitude,
      "Of the phase, the numbers subtracted, the rounded constant, or else the largest value.");
  story.add("ratio", &Story::ratio,
            "How many times the error grows, the numbers are their difference, the outlier is a "
            "usual channel, or the values are the format's largest.");
  story.add("axis", &Story::axis);
  story.add("channel", &Story::channel, "The largest outlier.");
}

void describe(Fields<Cause>& cause) {
  cause.name("Cause", "Why a plan misses its limit.");
  cause.add_choice("kind", &Cause::kind, Cause::kind_names);
  cause.add("name", by_name(&Cause::origin),
            "Null where the error is spread, or lies in the stored weights.");
  cause.add_of_origin("operator", &Cause::origin, [](const Origin& it) { return it.kind; });
  cause.add_of_origin("place", &Cause::origin, [](const Origin& it) { return it.provenance; });
  cause.add("message", &Cause::message, "Names stand in backticks.");
  cause.add("showsIn", by_name(&Cause::shows_in),
            "The first later node at which the damage can be seen.");
  cause.add("affected", by_name(&Cause::affected), "The later nodes whose error passes the limit.");
  cause.add("runnersUp", &Cause::runners_up,
            "Other nodes that the search found, the worst first, each with the error that it alone "
            "gives.");
  cause.add("effect", &Cause::effect, "The error that the node alone gives, if that was measured.");
  cause.add("accomplices", by_name(&Cause::accomplices), "Those that must be spared with it.");
  cause.add("errorIfSpared", &Cause::error_if_spared, "What is left when they are.");
  cause.add("story", &Cause::story);
  cause.add("change", &Cause::change, "Null unless the kind is `diverged`.");
  cause.add("iterations", &Cause::iterations,
            "Where the node lies in loops: when it first leaves its range, or else makes its "
            "greatest error. The outermost loop is first.");
  cause.add("promoted", &Cause::promoted,
            "The fix where the kind is `accumulator`: the plan with its device's sums promoted.");
  cause.add("runs", &Cause::runs, "How many runs of the model the search took.");
}

void describe(Fields<PlanReport>& report) {
  report.name("PlanComparison");
  report.add("plan", spelled(&PlanReport::plan), "In its full spelling.");
  report.add("description", [](auto& it) { return describe(it.plan); });
  report.include(
      [](auto& it) { return Standing{verdict_on_all(it, it.damage), it.is_finite(), it.error}; });
  report.add(
      "cause", &PlanReport::cause,
      "Null for an error that is within the limit or usual, and if the reference is not finite.");
  report.add("warnings", &PlanReport::warnings);
  report.add("warningsBesideCause", &PlanReport::warnings_beside_cause,
             "The same, less any of which the cause tells as much.");
  report.add_if_set(
      "mayOverflow", [](auto& it) { return it.may_overflow ? std::optional{true} : std::nullopt; },
      "Present if `findOverflows` was false, and might have added a warning.");
  report.add("outputs", compared_outputs<PlanReport>, "Empty if the run was refused.");
  report.add(
      "nodes", [](auto& it) { return compared_nodes(it.nodes); },
      "The nodes that have a value in the run, in the order of the file. Empty without "
      "`measureNodes`.");
  report.add_if_set(
      "measured",
      [](auto& it) { return it.measured ? std::optional{KeptNodes{*it.measured}} : std::nullopt; },
      "Only in Python, where a notebook plots them.");
}

void describe(Fields<ObservedMatch>& match) {
  match.name("ObservedMatch", "Which plan, if any, accounts for the observed outputs.");
  match.add("distances", &ObservedMatch::distances, "The error against each plan.");
  match.add("closest", &ObservedMatch::closest, "The place in `plans` of the least of those.");
  match.add("message", &ObservedMatch::message,
            R"(Unless it was given names, it speaks of "plan 1", "plan 2" and so on.)");
  match.add("named", &ObservedMatch::named, "The place in `plans` of the one that it speaks of.");
}

void describe(Fields<ObservedReport>& report) {
  report.name("ObservedComparison");
  report.include([](auto& it) {
    return Standing{verdict_on_all(it, worst_damage(it.qualities)), are_finite(it.qualities),
                    overall_error(it.qualities)};
  });
  report.add("outputs", compared_outputs<ObservedReport>);
  report.include(&ObservedReport::match);
}

void describe(Fields<CompareReport>& report) {
  report.name("Comparison",
              "An error is relative, in the L2 norm, and is infinite where a NaN or an infinity "
              "stands in place of a number.");
  report.mention_among(&CompareReport::origins);
  report.add("passed", &CompareReport::passed,
             "False if a plan, or the observed outputs that were given, miss a given limit.");
  report.add("reference", [](auto& it) { return ReferenceReport{it.reference}; });
  report.add("plans", &CompareReport::plans);
  report.add(
      "observed", &CompareReport::observed,
      "Those given, or else an artifact's `reference_outputs` if it runs on its own arguments.");
  report.include(&CompareReport::inputs);
}

}  // namespace ulpscope::results
