#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/cause.hpp"
#include "precision/plan.hpp"
#include "tasks/measure.hpp"

namespace ulpscope {

struct ExtractRequest {
  InputRequest inputs;
  Plan plan;
  Measure measure;
  /// The names of those that count. With none, all do.
  std::vector<std::string> outputs;
  /// The nodes to cut out. With none, they are those at fault.
  std::vector<std::string> nodes;
  bool keeps_tensors_whole = false;
};

/// An extract, and what was seen when its text was read back and run.
struct Extract {
  /// An artifact, with its arguments.
  std::string text;
  std::shared_ptr<const Origins> origins;
  /// Less what it says of nodes that the extract lacks.
  Plan plan;
  double error = 0;
  std::optional<Cause> cause;
  Index value_count = 0;
};

struct ExtractReport {
  Extract extract;
  /// That of the whole model.
  double limit = 0;
  /// Whether the cause has the kind and the node of the model's. Only a selection can lack it.
  bool has_same_fault = false;
  std::string message;
  InputReport inputs;
};

/// Cuts nodes out with the values that flowed into them in the sample that fares worst. It throws
/// `ArgumentError` on a name that has no value in the run.
Outcome<ExtractReport> extract_model(const Source& source, const ExtractRequest& request);

}  // namespace ulpscope
