#pragma once

// Running plans and their reference, and keeping only outputs and statistics. A verdict needs one
// run of each. Measuring every node takes several times as long, and is a step of its own.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/checkpoints.hpp"
#include "analysis/statistics.hpp"
#include "analysis/stored_ranges.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// Hears the share of the work that is done.
using Progress = std::function<void(double)>;

/// A plan, and what has been seen of it so far.
struct Column {
  Treatments treatments;
  /// Absent only if the plan could not be applied, which is then the refusal.
  std::optional<Planned> planned;
  std::vector<StoredRange> stored_ranges;
  /// It ends this column, and no other.
  std::optional<Diagnostic> refusal;
  /// By origin. Until they are measured, they tell at most of the nodes' own weights.
  std::vector<NodeStatistics> nodes;
  SampleOutputs outputs;
  bool is_measured = false;
  /// Unless a run has raised a flag that says so, no node has left the range of its format.
  bool may_overflow = false;
  /// Where it was made from one.
  Plan plan;

  static Column of(const CheckedProgram& program, Treatments treatments,
                   Counting counting = Counting::at_once);
  static Column under(const CheckedProgram& program, const Plan& plan,
                      Counting counting = Counting::at_once);

  [[nodiscard]] bool has_run() const { return refusal || !outputs.empty(); }
  /// As it was before any run.
  [[nodiscard]] Column afresh() const;
};

/// The reference, on one list of samples.
struct Reference {
  Planned planned;
  /// Empty until it has run.
  SampleOutputs outputs;
  /// By sample, the values that `find_margins` needs.
  SampleOutputs witnesses;
  /// By the first sample of a stack, and their count.
  std::map<std::pair<std::size_t, Index>, Checkpoints> checkpoints;
};

/// Gives a column that has not run its outputs, or its refusal. It calls `fail` if memory runs out.
void run_column(Column& column, const SampleOutputs& samples, const Progress& progress = {});

/// Runs columns that have not run beside the reference, and measures their nodes. Values that the
/// reference has kept are not computed again. With no columns, this is how the reference runs. It
/// calls `fail` if the reference is refused, or memory runs out.
void measure_columns(Reference& reference, std::span<Column> columns, const SampleOutputs& samples,
                     const Progress& progress = {});

}  // namespace ulpscope
