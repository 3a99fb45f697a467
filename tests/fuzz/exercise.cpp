#include "exercise.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "codecs/files.hpp"
#include "support/argument_error.hpp"
#include "tasks/compare.hpp"
#include "tasks/convert.hpp"
#include "tasks/extract.hpp"
#include "tasks/inspect.hpp"
#include "tasks/run.hpp"
#include "tasks/tune.hpp"

namespace ulpscope::fuzz {
namespace {

constexpr Index most_elements_run = 20'000;
/// The search for a cause runs a model some thirty times.
constexpr Index most_elements_compared = 500;

Index input_elements(const Source& source) {
  Index total = 0;
  for (const Parameter& parameter : source.parameters()) {
    Index count = 1;
    for (const Extent& extent : parameter.extents.value_or(std::vector<Extent>{})) {
      count = saturating_multiply(count, extent.is_open() ? 1 : extent.size);
    }
    total = saturating_add(total, count);
  }
  return total;
}

Index elements_computed(const Prepared& prepared) {
  Index total = 0;
  for (const Node& node : prepared.program->nodes) {
    total = saturating_add(total, node.type.shape.element_count() + 1);
  }
  return saturating_multiply(total, std::ssize(prepared.samples));
}

void convert_and_read_back(const Source& source, const InputRequest& inputs, const Plan& plan,
                           std::string_view target) {
  const Outcome<Converted> saved = convert_model(source, inputs, plan, target);
  if (!saved) {
    return;
  }
  const std::unique_ptr<Source> again = read_model(saved->text);
  for (const Diagnostic& diagnostic : again->model().diagnostics) {
    require(diagnostic.severity != Severity::error || diagnostic.code == codes::limit_exceeded,
            text("a saved model is refused: ", diagnostic.message, "\n", saved->text));
  }
}

struct Subject {
  const Source& source;
  const InputRequest& inputs;
  const Plan& plan;
  const Prepared& prepared;
};

/// So tight that nearly any rounding misses it, which sets the searches going.
constexpr double error_limit = 1e-6;

void compare(const Subject& subject) {
  (void)compare_prepared(subject.source.model(), subject.prepared, {.plans = {subject.plan}});
}

void explain_first_output(const Subject& subject) {
  const Program& program = *subject.prepared.program;
  if (program.outputs.empty()) {
    return;
  }
  const std::string name = name_text(program.origin_of(program.outputs[0]).name);
  try {
    (void)explain(subject.source, {subject.inputs, subject.plan}, name, 0);
  } catch (const ArgumentError&) {  // NOLINT(bugprone-empty-catch): an empty output has no element.
  }
}

void tune(const Subject& subject) {
  (void)tune_model(subject.source, {.inputs = subject.inputs,
                                    .plan = subject.plan,
                                    .measure = {.max_error = error_limit},
                                    .budget = 4});
}

void extract(const Subject& subject) {
  (void)extract_model(
      subject.source,
      {.inputs = subject.inputs, .plan = subject.plan, .measure = {.max_error = error_limit}});
}

}  // namespace

void exercise(const Source& source, const InputRequest& inputs, const Plan& plan,
              std::size_t choice) {
  if (!source.model().is_valid() || input_elements(source) > most_elements_run) {
    return;
  }
  const Outcome<Prepared> prepared = prepare(source, inputs);
  const Index elements = prepared ? elements_computed(*prepared) : 0;
  if (elements > most_elements_run) {
    return;
  }
  constexpr std::array targets{"artifact", "stablehlo", "tokens"};
  constexpr std::array searches{compare, explain_first_output, tune, extract};
  // The other choices are plain runs.
  constexpr std::size_t choices = 12;
  choice %= choices;
  const std::size_t search = choice - targets.size();
  if (choice < targets.size()) {
    convert_and_read_back(source, inputs, plan, targets[choice]);
  } else if (prepared && search < searches.size() && elements <= most_elements_compared) {
    searches[search]({source, inputs, plan, *prepared});
  } else if (prepared) {
    (void)run_model(source, inputs, plan);
  }
}

void require(bool holds, std::string_view what) {
  if (!holds) {
    std::cerr << "ERROR: " << what << '\n';
    std::abort();
  }
}

}  // namespace ulpscope::fuzz
