#pragma once

// The errors that nodes made in a plan's run, to be added to the reference's run in any selection.
//
// They are the very errors of the plan's run. Rounding a node afresh would not do: it would blame
// each node that passes on, exactly, a value that an earlier one had rounded.

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

class MadeErrors {
 public:
  /// With a target, which is a declared node, runs end there. The inquiry must outlive this.
  MadeErrors(Inquiry& inquiry, std::optional<NodeId> target);

  /// The origins that made any error, in the order computed.
  [[nodiscard]] const std::vector<OriginId>& makers() const { return makers_; }

  /// The outputs, or the target's value, with the errors of these origins added where they were
  /// made. It calls `fail` if they get the run refused.
  std::vector<Tensor> replay(std::span<const OriginId> origins);

 private:
  void hold_errors();

  Inquiry& inquiry_;
  std::optional<NodeId> target_;
  /// Declared, and in order.
  NodeIds nodes_;
  std::vector<OriginId> makers_;
  /// Those that are not here are made again for each replay.
  std::map<NodeId, Tensor> held_;
};

}  // namespace ulpscope
