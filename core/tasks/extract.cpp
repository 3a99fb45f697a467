#include "tasks/extract.hpp"

#include <algorithm>

#include "analysis/extract/candidates.hpp"
#include "analysis/stops.hpp"
#include "codecs/artifact/reader.hpp"
#include "codecs/artifact/writer.hpp"
#include "precision/unrounded.hpp"
#include "support/argument_error.hpp"
#include "support/figures.hpp"
#include "tasks/chosen_outputs.hpp"
#include "tasks/compare.hpp"
#include "tasks/inspect.hpp"

namespace ulpscope {
namespace {

using extract::Candidate;

/// An artifact takes about ten bytes for each.
constexpr Index most_values = Index{1} << 24;

/// The plan without the rules and the kept names that find nothing in the program.
Plan fitted_to(const Program& program, Plan plan) {
  const auto finds_nothing = [&](const Plan& probe) {
    try {
      treatments_of(program, probe);
      return false;
    } catch (const ArgumentError&) {
      return true;
    }
  };
  std::erase_if(plan.rules, [&](const NodeRule& rule) { return finds_nothing({.rules = {rule}}); });
  std::erase_if(plan.keep,
                [&](const std::string& name) { return finds_nothing({.keep = {name}}); });
  std::erase_if(plan.ranges,
                [&](const NamedRange& range) { return finds_nothing({.ranges = {range}}); });
  return plan;
}

/// What tells one fault from another.
struct FaultName {
  Cause::Kind kind;
  std::optional<NodeName> node;

  friend bool operator==(const FaultName&, const FaultName&) = default;
};

std::optional<FaultName> name_of_fault(const Origins& origins, const std::optional<Cause>& cause) {
  return cause.transform([&](const Cause& found) {
    return FaultName{found.kind,
                     found.origin.transform([&](OriginId id) { return origins[id].name; })};
  });
}

class Extractor {
 public:
  Extractor(const Prepared& prepared, const ExtractRequest& request, const Planned& planned,
            const Planned& reference)
      : prepared_{prepared},
        request_{request},
        scene_{.program = *prepared.program,
               .planned = planned,
               .reference = reference,
               .keeps_tensors_whole = request.keeps_tensors_whole} {}

  Outcome<ExtractReport> run() && {
    const extract::Members selection = selected_members();
    const auto comparison = compare_prepared(
        {}, prepared_,
        {.plans = {request_.plan}, .measure = request_.measure, .causes = Causes::all});
    if (!comparison) {
      return std::unexpected{comparison.error()};
    }
    const PlanReport& column = comparison->plans[0];
    sample_ = column.worst_sample;
    scene_.arguments = prepared_.samples[sample_];
    scene_.limit = column.limit.error;
    fault_ = name_of_fault(*scene_.program.origins, column.cause);
    if (!request_.nodes.empty()) {
      return cut_selection(selection);
    }
    if (column.verdict == Verdict::diverged) {
      return refusal(error(codes::nothing_to_extract, "the plan changes a shape, a branch or a ",
                           "count, and a cut has those fixed")
                         .with_fix("select the nodes to cut out"));
    }
    if (column.cause && column.cause->origin) {
      return cut_fault(*column.cause);
    }
    const char* const reason = column.cause ? "no one node is to blame"
                               : column.damage.is_within_limit()
                                   ? "the plan is within its error limit"
                                   : "the reference itself is not finite";
    return refusal(error(codes::nothing_to_extract, "there is no fault to cut out, since ", reason)
                       .with_fix("select the nodes to cut out"));
  }

 private:
  [[nodiscard]] extract::Members selected_members() const {
    extract::Members members(scene_.program.origins->size());
    for (const std::string& name : request_.nodes) {
      members[scene_.program.nodes[find_result(scene_.program, scene_.planned, name)].origin] =
          true;
    }
    return members;
  }

  [[nodiscard]] Outcome<ExtractReport> cut_fault(const Cause& cause) const {
    extract::Widening widening{scene_, cause};
    while (const auto round = widening.next_round()) {
      if (auto found = first_with_same_fault(*round)) {
        return std::move(*found);
      }
    }
    return refusal(error(codes::nothing_to_extract, "no cut of at most ", grouped(most_values),
                         " values shows the same fault")
                       .with_fix("select the nodes to cut out")
                       .at((*scene_.program.origins)[*cause.origin]));
  }

  /// Its tensors are cut down only if the piece still shows the model's fault.
  [[nodiscard]] Outcome<ExtractReport> cut_selection(const extract::Members& members) const {
    const NodeIds outputs = extract::loose_ends(scene_.program, scene_.planned, members);
    const auto candidates = extract::candidates_for(
        scene_, extract::outline_of(scene_.program, scene_.planned, members, outputs));
    if (!candidates) {
      return std::unexpected{candidates.error()};
    }
    const std::size_t pieces = fault_ && fault_->node ? candidates->size() - 1 : 0;
    if (auto found = first_with_same_fault(std::span{*candidates}.first(pieces))) {
      return std::move(*found);
    }
    return write_and_run(candidates->back()).transform([&](Extract extract) {
      return report(std::move(extract), candidates->back());
    });
  }

  [[nodiscard]] std::optional<ExtractReport> first_with_same_fault(
      std::span<const Candidate> candidates) const {
    for (const Candidate& candidate : candidates) {
      auto extract = write_and_run(candidate);
      if (extract && name_of_fault(*extract->origins, extract->cause) == fault_) {
        return report(std::move(*extract), candidate);
      }
    }
    return std::nullopt;
  }

  /// What is judged is the text, as whoever receives it will run it.
  [[nodiscard]] Outcome<Extract> write_and_run(const Candidate& candidate) const {
    const auto& [program, arguments] = candidate.part;
    Extract extract{.value_count = candidate.part.value_count()};
    if (extract.value_count > most_values) {
      return refusal(error(codes::limit_exceeded, "the extract would hold ",
                           grouped(extract.value_count), " values, and the limit is ",
                           grouped(most_values)));
    }
    extract.text =
        artifact::write(program, arguments,
                        text("Cut from a larger model under ", to_text(request_.plan.precision),
                             ". It contains values of that model's inputs and weights."));
    const std::unique_ptr<Source> source = artifact::read(extract.text);
    return prepare(*source, {})
        .and_then([&](const Prepared& prepared) {
          extract.plan = fitted_to(*prepared.program, request_.plan);
          return compare_prepared(
              {}, prepared,
              {.plans = {extract.plan},
               .measure = {.reference = fitted_to(*prepared.program, request_.measure.reference),
                           .max_error = scene_.limit}});
        })
        .transform([&](const CompareReport& comparison) {
          extract.origins = comparison.origins;
          extract.error = comparison.plans[0].error;
          extract.cause = comparison.plans[0].cause;
          return std::move(extract);
        });
  }

  [[nodiscard]] ExtractReport report(Extract extract, const Candidate& candidate) const {
    const bool is_same = fault_ && name_of_fault(*extract.origins, extract.cause) == fault_;
    std::string message = text("The extract has ", counted(std::ssize(*extract.origins), "node"),
                               " and ", counted(extract.value_count, "value"));
    if (prepared_.samples.size() > 1) {
      message += text(", from sample ", sample_);
    }
    message += candidate.piece.empty() ? "." : text(", and computes only ", candidate.piece, ".");
    if (is_same) {
      message += " Run alone, it shows the same fault.";
    } else if (extract.cause) {
      message += " Run alone, it shows a fault that is not the model's.";
    } else {
      message += " Run alone, it shows no fault.";
    }
    return {std::move(extract), scene_.limit, is_same, std::move(message), prepared_.report};
  }

  const Prepared& prepared_;
  const ExtractRequest& request_;
  std::size_t sample_ = 0;
  extract::Scene scene_;
  /// Of the whole model.
  std::optional<FaultName> fault_;
};

/// A cut is of one program, so where each sample has its own, only the worst is looked at.
Prepared with_one_program(const Prepared& prepared, const ExtractRequest& request) {
  if (prepared.variants.empty()) {
    return prepared;
  }
  const auto comparison = compare_prepared(
      {}, prepared, {.plans = {request.plan}, .measure = request.measure, .causes = Causes::none});
  return only_sample(prepared, comparison ? comparison->plans[0].worst_sample : 0);
}

}  // namespace

Outcome<ExtractReport> extract_model(const Source& source, const ExtractRequest& request) {
  if (request.measure.reference_model != nullptr) {
    throw ArgumentError{
        "an extract is measured against its own reference, and takes no reference model"};
  }
  return prepare(source, request.inputs, LabelUse::ignored, request.measure.leader())
      .and_then([&](const Prepared& whole) {
        const Prepared prepared =
            with_one_program(with_chosen_outputs(whole, source.model(), request.outputs), request);
        return plan_to_run(prepared.program, request.plan).and_then([&](const Planned& planned) {
          return reference_to_run(prepared.program, request.measure.reference)
              .and_then([&](const Planned& reference) {
                return outcome_of(
                    [&] { return Extractor{prepared, request, planned, reference}.run(); });
              });
        });
      });
}

}  // namespace ulpscope
