#include "tasks/check.hpp"

#include <algorithm>

#include "analysis/stops.hpp"
#include "analysis/warnings.hpp"
#include "support/lists.hpp"
#include "tasks/measure.hpp"

namespace ulpscope {
namespace {

CheckedDimension dimension_named(const Source& source, const std::string& name) {
  CheckedDimension dimension{.name = name};
  for (const Parameter& input : source.parameters()) {
    for (Index axis = 0; input.extents && axis < std::ssize(*input.extents); ++axis) {
      if ((*input.extents)[axis].symbol == name) {
        dimension.uses.push_back({(*source.model().origins)[input.origin].name, axis});
      }
    }
  }
  return dimension;
}

void settle_check(CheckReport& report, const Model& model, const InputReport& inputs) {
  report.status = ModelStatus::runnable;
  report.diagnostics = remarks_on_runs(model);
  report.diagnostics.append_range(inputs.notes);
  for (CheckedDimension& dimension : report.dimensions) {
    for (const auto& [name, size] : inputs.extents) {
      dimension.size = name == dimension.name ? size : dimension.size;
    }
    dimension.is_assumed = std::ranges::contains(inputs.assumed_extents, dimension.name);
  }
}

Outcome<CheckReport> check_given(const Source& source, const CheckRequest& request) {
  const auto describe_dimension = [&](const auto& name) { return dimension_named(source, name); };
  CheckReport report{status_of(source), source.model().diagnostics,
                     mapped(open_dimensions(source), describe_dimension)};
  if (!report.is_sound()) {
    return report;
  }
  const InputRequest& inputs = request.inputs;
  const auto adjusted =
      request.parameters.empty() ? nullptr : formula::with_settings(source, request.parameters);
  const Source& subject = adjusted ? *adjusted : source;

  if (adjusted || !inputs.given.empty() || !inputs.extents.empty()) {
    const Outcome<Prepared> prepared = prepare(subject, inputs, LabelUse::ignored);
    if (!prepared) {
      return std::unexpected{prepared.error()};
    }
    settle_check(report, source.model(), prepared->report);
  } else if (!report.dimensions.empty()) {
    // That no chosen sizes suit a model is no fault of the model.
    if (const Outcome<Prepared> prepared = prepare(subject, {}, LabelUse::ignored)) {
      settle_check(report, source.model(), prepared->report);
      std::erase_if(report.diagnostics,
                    [](const Diagnostic& said) { return said.code == codes::made_up_inputs; });
    }
  }
  if (to_text(request.plan) == "declared") {
    return report;
  }
  return check_plan(subject, inputs, request.plan, /*warns=*/true)
      .transform([&](const PlanWarnings& found) {
        report.diagnostics.insert_range(report.diagnostics.begin(), found.warnings);
        return report;
      });
}

Outcome<PlanWarnings> check_prepared(const Prepared& prepared, const Plan& plan, bool warns) {
  if (!warns) {
    return plan_to_run(prepared.program, plan).transform([](const Planned&) {
      return PlanWarnings{};
    });
  }
  const Column column = Column::of(prepared.program, treatments_of(*prepared.program, plan));
  if (column.refusal) {
    return refusal(*column.refusal);
  }
  PlanWarnings found{stored_value_warnings(*prepared.program, column)};
  if (auto idle = find_unquantised(prepared, plan)) {
    found.warnings.push_back(std::move(*idle).with_severity(Severity::warning));
  }
  return found;
}

}  // namespace

Outcome<CheckReport> check_model(const Source& source, const CheckRequest& request) {
  return outcome_of([&] { return check_given(source, request); });
}

Outcome<PlanWarnings> check_plan(const Source& source, const InputRequest& inputs, const Plan& plan,
                                 bool warns) {
  return outcome_of([&] {
    return prepare_to_save(source, inputs).and_then([&](const Prepared& prepared) {
      return check_prepared(prepared, plan, warns);
    });
  });
}

}  // namespace ulpscope
