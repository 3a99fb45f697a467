#pragma once

#include <vector>

#include "number/flags.hpp"
#include "precision/plan.hpp"
#include "tasks/prepare.hpp"

namespace ulpscope {

struct NodeFlags {
  NodeName node;
  Flags flags;
};

struct RunReport {
  /// Of all the samples, batched as the inputs were.
  std::vector<Tensor> outputs;
  Flags flags;
  /// The nodes of the file that raised any flag, in its order.
  std::vector<NodeFlags> node_flags;
  InputReport inputs;
};

/// For a run that is given no plan: the file's own types, computed as the file's runtimes do.
Plan default_plan(const Source& source);

Outcome<RunReport> run_model(const Source& source, const InputRequest& inputs, const Plan& plan);

}  // namespace ulpscope
