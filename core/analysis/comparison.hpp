#pragma once

// Running plans beside a reference, node by node, and keeping only statistics and outputs.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/statistics.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// By sample, and then by output.
using SampleOutputs = std::vector<std::vector<Tensor>>;

/// What a plan does to one constant or weight. It takes no run to know.
struct StoredRange {
  OriginId origin;
  /// Empty for a constant.
  std::string weight;
  RangeUse use;
  std::optional<Quantisation> quantisation;
};

/// A plan, and what has been seen of it so far.
struct Column {
  Treatments treatments;
  /// Absent only if the plan could not be applied, which is then the refusal.
  std::optional<Planned> planned;
  std::vector<StoredRange> stored_ranges;
  /// It ends this column, and no other.
  std::optional<Diagnostic> refusal;
  /// By origin.
  std::vector<NodeStatistics> nodes;
  SampleOutputs outputs;

  static Column of(const CheckedProgram& program, Treatments treatments);
};

struct Reference {
  Planned planned;
  SampleOutputs outputs;
};

/// Runs one more sample through the reference and every column. `progress` hears the share done.
/// It calls `fail` if the reference is refused, or memory runs out.
void compare_sample(Reference& reference, std::span<Column> columns,
                    std::span<const Tensor> arguments,
                    const std::function<void(double)>& progress = {});

}  // namespace ulpscope
