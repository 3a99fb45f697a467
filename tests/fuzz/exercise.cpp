#include "exercise.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "codecs/files.hpp"
#include "support/argument_error.hpp"
#include "tasks/compare.hpp"
#include "tasks/convert.hpp"
#include "tasks/inspect.hpp"
#include "tasks/run.hpp"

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
  const Outcome<std::string> saved = convert_model(source, inputs, plan, target);
  if (!saved) {
    return;
  }
  const std::unique_ptr<Source> again = read_model(*saved);
  for (const Diagnostic& diagnostic : again->model().diagnostics) {
    require(diagnostic.severity != Severity::error || diagnostic.code == codes::limit_exceeded,
            text("a saved model is refused: ", diagnostic.message, "\n", *saved));
  }
}

void explain_first_output(const Source& source, const InputRequest& inputs, const Plan& plan,
                          const Program& program) {
  if (program.outputs.empty()) {
    return;
  }
  try {
    (void)explain(source, inputs, plan, name_text(program.origin_of(program.outputs[0]).name), 0);
  } catch (const ArgumentError&) {  // NOLINT(bugprone-empty-catch): an empty output has no element.
  }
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
  constexpr std::size_t choices = 8;
  choice %= choices;
  if (choice < targets.size()) {
    convert_and_read_back(source, inputs, plan, targets[choice]);
  } else if (choice == 3 && prepared && elements <= most_elements_compared) {
    (void)compare_prepared(source.model(), *prepared, {.plans = {plan}});
  } else if (choice == 4 && prepared && elements <= most_elements_compared) {
    explain_first_output(source, inputs, plan, *prepared->program);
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
