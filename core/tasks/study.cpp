#include "tasks/study.hpp"

#include <algorithm>
#include <utility>

#include "analysis/stops.hpp"
#include "analysis/verdict/margins.hpp"
#include "engine/costs.hpp"
#include "precision/unrounded.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"

namespace ulpscope {
namespace {

/// Of those that the latest request does not name.
constexpr std::size_t most_idle_columns = 6;
constexpr Index most_idle_bytes = Index{1} << 27;

void run_beside(Reference& reference, std::span<Column> columns, const SampleOutputs& samples,
                const Progress& progress) {
  if (auto fault = stop_of([&] { measure_columns(reference, columns, samples, progress); })) {
    fault->message = "the reference run is stopped: " + fault->message;
    fail(std::move(*fault));
  }
}

Standard standard_of(Reference& reference, const SampleOutputs& samples,
                     const PaddedPositions& padding, const Progress& progress) {
  if (reference.outputs.size() < samples.size()) {
    run_beside(reference, {}, samples, progress);
  }
  return {reference.outputs,
          std::make_shared<const Yardstick>(reference.planned.program, samples, reference.outputs,
                                            reference.witnesses, padding)};
}

bool are_values_of(const SampleOutputs& values, const Program& program, const NodeIds& ids) {
  const auto type_of = [&](NodeId id) { return program.nodes[id].type; };
  return std::ranges::all_of(values, [&](const std::vector<Tensor>& sample) {
    return std::ranges::equal(sample, ids, {}, &Tensor::type, type_of);
  });
}

Index output_bytes(const Column& column) {
  Index bytes = 0;
  for (const std::vector<Tensor>& sample : column.outputs) {
    for (const Tensor& output : sample) {
      bytes += byte_count(output.type());
    }
  }
  return bytes;
}

}  // namespace

Study::Study(const Model& model, Prepared prepared, Plan reference_plan, Planned reference,
             std::optional<Original> original)
    : model_{&model},
      prepared_{std::move(prepared)},
      reference_plan_{std::move(reference_plan)},
      original_{std::move(original)},
      own_{std::move(reference)} {
  if (original_) {
    other_ = Reference{original_->planned};
  }
}

Outcome<Study> Study::of(const Model& model, Prepared prepared, const Measure& measure,
                         std::optional<Original> original) {
  return reference_to_run(prepared.program, measure.reference).transform([&](Planned reference) {
    return Study{model, std::move(prepared), measure.reference, std::move(reference),
                 std::move(original)};
  });
}

Outcome<Study> Study::open(const Source& source, const InputRequest& inputs,
                           const Measure& measure) {
  return prepare(source, inputs).and_then([&](const Prepared& prepared) {
    return prepare_original(measure, source.model(), inputs, prepared)
        .and_then([&](const std::optional<Original>& original) {
          return of(source.model(), prepared, measure, original);
        });
  });
}

const SampleOutputs& Study::judged_samples() const {
  return original_ ? original_->samples : prepared_.samples;
}

const Standard& Study::standard(const Progress& progress) {
  if (!standard_) {
    standard_ = standard_of(judge(), judged_samples(), prepared_.padding, progress);
  }
  if (other_) {
    // No node is ever measured against another model.
    other_->checkpoints.clear();
  }
  return *standard_;
}

const Standard& Study::own_standard() {
  if (original_ && !own_standard_) {
    own_standard_ = standard_of(own_, prepared_.samples, prepared_.padding, {});
  }
  return original_ ? *own_standard_ : standard();
}

ReferenceRun Study::reference_run(const Progress& progress) {
  Reference& reference = judge();
  if (!has_reference()) {
    run_beside(reference, {}, judged_samples(), progress);
  }
  return {reference.outputs, reference.witnesses};
}

void Study::adopt(const ReferenceRun& run) {
  Reference& reference = judge();
  const Program& program = *reference.planned.program;
  const std::size_t count = judged_samples().size();
  if (run.outputs.size() != count || run.witnesses.size() != count ||
      !are_values_of(run.outputs, program, program.outputs) ||
      !are_values_of(run.witnesses, program, find_witnesses(program))) {
    throw ArgumentError{"the reference run is of another model, or of other inputs"};
  }
  if (!has_reference()) {
    reference.outputs = run.outputs;
    reference.witnesses = run.witnesses;
  }
}

std::vector<Column*> Study::columns_for(std::span<const Plan> plans) {
  std::vector<Column*> found;
  std::size_t in_use = 0;
  for (const Plan& plan : plans) {
    Treatments treatments = treatments_of(*prepared_.program, plan);
    const auto known = std::ranges::find(columns_, treatments, &Column::treatments);
    if (known == columns_.end()) {
      columns_.push_back(
          std::make_shared<Column>(Column::of(prepared_.program, std::move(treatments))));
    } else {
      std::rotate(known, known + 1, columns_.end());
    }
    in_use += std::ranges::contains(found, columns_.back().get()) ? 0 : 1;
    found.push_back(columns_.back().get());
  }
  drop_old_columns(in_use);
  return found;
}

void Study::drop_old_columns(std::size_t in_use) {
  const std::size_t idle = columns_.size() - in_use;
  std::size_t kept = 0;
  for (Index bytes = 0; kept < std::min(idle, most_idle_columns); ++kept) {
    bytes += output_bytes(*columns_[idle - kept - 1]);
    if (bytes > most_idle_bytes) {
      break;
    }
  }
  columns_.erase(columns_.begin(), columns_.begin() + static_cast<std::ptrdiff_t>(idle - kept));
}

void Study::measure(std::span<Column* const> columns, const Progress& progress) {
  std::vector<Column*> lacking;
  for (Column* const column : columns) {
    if (!column->is_measured && !std::ranges::contains(lacking, column)) {
      lacking.push_back(column);
    }
  }
  if (lacking.empty()) {
    return;
  }
  std::vector<Column> measured = mapped(lacking, &Column::afresh);
  run_beside(own_, measured, prepared_.samples, progress);
  for (std::size_t i = 0; i < lacking.size(); ++i) {
    *lacking[i] = std::move(measured[i]);
  }
}

}  // namespace ulpscope
