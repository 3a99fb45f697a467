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

void run_beside(const Plan& plan, Reference& reference, std::span<Column> columns,
                Variants variants, const SampleOutputs& samples, const Progress& progress) {
  if (auto fault = stop_of(
          [&] { measure_variants(plan, reference, columns, variants, samples, progress); })) {
    fault->message = "the reference run is stopped: " + fault->message;
    fail(std::move(*fault));
  }
}

Standard standard_of(const Plan& plan, Reference& reference, Variants variants,
                     const SampleOutputs& samples, const PaddedPositions& padding,
                     const OutputHints& hints, const Progress& progress) {
  if (reference.outputs.size() < samples.size()) {
    run_beside(plan, reference, {}, variants, samples, progress);
  }
  return {reference.outputs,
          std::make_shared<const Yardstick>(
              reference.planned.program, samples, reference.outputs, reference.witnesses, padding,
              yardsticks_of(plan, reference, variants, samples), hints)};
}

bool are_values_of(const std::vector<Tensor>& values, const Program& program, const NodeIds& ids) {
  return std::ranges::equal(values, ids, {}, &Tensor::type,
                            [&](NodeId id) { return program.nodes[id].type; });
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
  return prepare(source, inputs, LabelUse::read, measure.leader())
      .and_then([&](const Prepared& prepared) {
        return prepare_original(measure, source.model(), inputs, prepared)
            .and_then([&](const std::optional<Original>& original) {
              return of(source.model(), prepared, measure, original);
            });
      });
}

const SampleOutputs& Study::judged_samples() const {
  return original_ ? original_->samples : prepared_.samples;
}

/// Another model has other names, so no rule of the plan applies to it.
Plan Study::judging_plan() const {
  return original_ ? Plan{reference_plan_.precision} : reference_plan_;
}

Variants Study::judged_variants() const {
  return original_ ? original_->variants : prepared_.variants;
}

void Study::state_kinds(const StatedKinds& kinds) {
  if (OutputHints hints = hints_for(prepared_.output_names, kinds); hints != hints_) {
    hints_ = std::move(hints);
    standard_.reset();
    own_standard_.reset();
    reference_qualities.reset();
  }
}

const Standard& Study::standard(const Progress& progress) {
  if (!standard_) {
    standard_ = standard_of(judging_plan(), judge(), judged_variants(), judged_samples(),
                            prepared_.padding, hints_, progress);
  }
  if (other_) {
    // No node is ever measured against another model.
    other_->checkpoints.clear();
  }
  return *standard_;
}

const Standard& Study::own_standard() {
  if (original_ && !own_standard_) {
    own_standard_ = standard_of(reference_plan_, own_, prepared_.variants, prepared_.samples,
                                prepared_.padding, hints_, {});
  }
  return original_ ? *own_standard_ : standard();
}

ReferenceRun Study::reference_run(const Progress& progress) {
  Reference& reference = judge();
  if (!has_reference()) {
    run_beside(judging_plan(), reference, {}, judged_variants(), judged_samples(), progress);
  }
  return {reference.outputs, reference.witnesses};
}

void Study::adopt(const ReferenceRun& run) {
  Reference& reference = judge();
  const std::size_t count = judged_samples().size();
  const Variants variants = judged_variants();
  bool fits = run.outputs.size() == count && run.witnesses.size() == count;
  const NodeIds witnesses = find_witnesses(*reference.planned.program);
  for (std::size_t sample = 0; sample < count && fits; ++sample) {
    const RunnableProgram program = variants.empty()
                                        ? reference.planned.program
                                        : reference_of(judging_plan(), variants[sample]).program;
    fits = are_values_of(run.outputs[sample], *program, program->outputs) &&
           are_values_of(run.witnesses[sample], *program,
                         variants.empty() ? witnesses : find_witnesses(*program));
  }
  if (!fits) {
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
    const Treatments treatments = treatments_of(*prepared_.program, plan);
    const auto known = std::ranges::find(columns_, treatments, &Column::treatments);
    if (known == columns_.end()) {
      // Where samples have programs of their own, this one's never runs.
      const auto counting =
          prepared_.variants.empty() ? Counting::beside_the_run : Counting::at_once;
      columns_.push_back(
          std::make_shared<Column>(Column::under(prepared_.program, plan, counting)));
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
  run_beside(reference_plan_, own_, measured, prepared_.variants, prepared_.samples, progress);
  for (std::size_t i = 0; i < lacking.size(); ++i) {
    *lacking[i] = std::move(measured[i]);
  }
}

}  // namespace ulpscope
