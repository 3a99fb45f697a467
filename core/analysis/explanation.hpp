#pragma once

// One element of one node, rounding by rounding. The steps come from running the node's own kernels
// on an arithmetic that records.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "precision/apply.hpp"
#include "tensor/recording.hpp"

namespace ulpscope {

/// What one rounding did.
struct RoundingDetail {
  /// The real-number result. Where that is long or endless, it has some more digits than the
  /// format.
  std::string exact;
  bool is_whole = true;
  /// The numbers of the format on either side of it, which are one number if nothing was lost.
  Word below;
  Word above;
  /// The result less the exact value, and that in steps of the format.
  double loss = 0;
  double loss_in_ulps = 0;
};

struct ExplainedStep {
  ScalarStep step;
  /// Absent for an operation that never rounds, and where the exact result is not finite.
  std::optional<RoundingDetail> rounding;
};

struct ExplainedOperand {
  OriginId origin;
  /// Row-major.
  Index index;
  Element value;
};

struct Explanation {
  Element value;
  /// The elements of other nodes that go into it. The terms of a sum are in the steps instead, but
  /// for the first that is not finite.
  std::vector<ExplainedOperand> operands;
  /// In the order computed.
  std::vector<ExplainedStep> steps;
  Index omitted_steps = 0;
  std::optional<Stall> stall;
  /// Of a sum on a device: the block that loses most.
  std::optional<AlignedBlock> block;
  /// The place of the first step that overflows, divides by zero or is invalid.
  std::optional<std::size_t> failed_step;
};

/// Every digit where there are few, so that the steps can be checked by hand, and otherwise the
/// fewest that read back.
std::string readable_decimal(const Element& element);

/// `node` is a declared node with a stored value. It calls `fail` if the run is refused before it.
Explanation explain_element(const Program& declared, const Planned& planned,
                            std::span<const Tensor> arguments, NodeId node, Index element);

}  // namespace ulpscope
