#pragma once

// Looking at one node under one plan. Nothing is kept from a run, so this runs the model up to it.

#include <memory>
#include <string>

#include "analysis/explanation.hpp"
#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

// `node` is a name as it is typed. Of a node with several results these take the first, and of one
// in a loop the last copy. They throw `ArgumentError` on a node or an index that the model lacks.

struct InspectedRun {
  InputRequest inputs;
  Plan plan;
  /// Whether it passes through the file's own roundings, as the reference of a comparison does.
  bool is_reference = false;
};

/// The declared node that holds the value.
NodeId find_result(const Program& program, const Planned& planned, const std::string& name);

struct NodeValue {
  /// Of all the samples, batched as the inputs were.
  Tensor tensor;
};

Outcome<NodeValue> node_value(const Source& source, const InspectedRun& run,
                              const std::string& node);

struct ElementReport {
  std::shared_ptr<const Origins> origins;
  Explanation explanation;
};

/// `index` is row-major in what `node_value` gives.
Outcome<ElementReport> explain(const Source& source, const InspectedRun& run,
                               const std::string& node, Index index);

}  // namespace ulpscope
