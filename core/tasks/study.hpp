#pragma once

// One model on one set of inputs, with all that has been computed of it. However many comparisons
// and searches ask, the reference runs once, and so does each plan.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/variants.hpp"
#include "analysis/verdict/outputs.hpp"
#include "tasks/measure.hpp"

namespace ulpscope {

/// What a verdict needs of the reference. Another engine can be given it, and need not run that.
struct ReferenceRun {
  SampleOutputs outputs;
  SampleOutputs witnesses;
};

/// What plans are held to.
struct Standard {
  SampleOutputs outputs;
  std::shared_ptr<const Yardstick> yardstick;
};

/// Whatever runs calls `fail` if the reference is refused, or memory runs out. Work that is cut
/// short, also by a listener that throws, leaves the study sound.
class Study {
 public:
  /// The model must outlive it. Of the measure, only the reference counts.
  static Outcome<Study> of(const Model& model, Prepared prepared, const Measure& measure,
                           std::optional<Original> original = std::nullopt);
  /// The same from what the user gave.
  static Outcome<Study> open(const Source& source, const InputRequest& inputs,
                             const Measure& measure);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Prepared& prepared() const { return prepared_; }
  [[nodiscard]] const Plan& reference_plan() const { return reference_plan_; }
  /// Whether another model stands as the reference.
  [[nodiscard]] bool has_original() const { return original_.has_value(); }

  /// Whether the outputs that plans are held to have been computed.
  [[nodiscard]] bool has_reference() const {
    return (original_ ? *other_ : own_).outputs.size() == prepared_.samples.size();
  }
  /// Later standards take the outputs to be of these kinds. It throws `ArgumentError` on a name
  /// that is no output's.
  void state_kinds(const StatedKinds& kinds);
  const Standard& standard(const Progress& progress = {});
  ReferenceRun reference_run(const Progress& progress = {});
  /// It throws `ArgumentError` if the run is not of such a study.
  void adopt(const ReferenceRun& run);

  /// The model's own reference, against which its nodes are measured.
  [[nodiscard]] const Reference& own_reference() const { return own_; }
  const Standard& own_standard();

  /// A column for each plan, which has run if it was asked for before. They stand until the next
  /// call. It throws `ArgumentError` as `treatments_of` does.
  std::vector<Column*> columns_for(std::span<const Plan> plans);
  /// Measures the nodes of those that lack it.
  void measure(std::span<Column* const> columns, const Progress& progress = {});

  /// The qualities of the reference's own outputs, once somebody has worked them out.
  std::optional<std::vector<OutputQuality>> reference_qualities;

 private:
  Study(const Model& model, Prepared prepared, Plan reference_plan, Planned reference,
        std::optional<Original> original);

  [[nodiscard]] const SampleOutputs& judged_samples() const;
  [[nodiscard]] Variants judged_variants() const;
  [[nodiscard]] Plan judging_plan() const;
  Reference& judge() { return original_ ? *other_ : own_; }
  void drop_old_columns(std::size_t in_use);

  const Model* model_;
  Prepared prepared_;
  Plan reference_plan_;
  std::optional<Original> original_;
  OutputHints hints_;
  Reference own_;
  std::optional<Reference> other_;
  std::optional<Standard> standard_;
  std::optional<Standard> own_standard_;
  /// The most recently asked for comes last.
  std::vector<std::shared_ptr<Column>> columns_;
};

}  // namespace ulpscope
