#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/obstacles.hpp"
#include "graph/diagnostic.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {

/// A program rewritten with a plan's types and explicit casts. Its inputs keep their declared
/// types, and its outputs have the planned ones. Nodes keep their order.
struct Planned {
  RunnableProgram program;
  /// By declared node: the node that holds its value as it is stored. It is absent for the steps
  /// inside one node of the file, and for the identity of a reduction.
  std::vector<std::optional<NodeId>> stored;
};

/// A constant or a weight that a plan rounds as it is applied.
struct StoredRounding {
  OriginId origin;
  /// Empty for a constant.
  std::string_view weight;
  /// Under a quantisation, these are the scaled values and their elements.
  const Tensor& before;
  const Tensor& after;
  std::optional<Quantisation> quantisation;
  /// Whether it is a further piece of the weight that was quantised last.
  bool is_continued = false;
};
using RoundingObserver = std::function<void(const StoredRounding&)>;

/// By declared node and a text that says how it is rounded: its weights, where it is not kept.
using RoundedWeights = std::map<std::pair<NodeId, std::string>, Weights>;

/// A wider format can take a program past the limits on work and memory, and it is then refused.
/// Many rewrites that differ only in what they keep can share their weights through `rounded`.
Outcome<Planned> apply_treatments(const CheckedProgram& program, const Treatments& treatments,
                                  const RoundingObserver& observer = {},
                                  RoundedWeights* rounded = nullptr);

/// It throws `ArgumentError` if the plan names something that the program lacks.
Outcome<CheckedProgram> apply_plan(const CheckedProgram& program, const Plan& plan);

/// The same for a program that is about to be stepped through.
Outcome<Planned> plan_to_run(const CheckedProgram& program, const Plan& plan);

}  // namespace ulpscope
