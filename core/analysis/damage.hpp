#pragma once

// Following damage through the graph, from what a run has shown.

#include <optional>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

/// The origins through which a NaN or an infinity reaches an output, in the order computed. One
/// that a later node masks is not among them.
std::vector<OriginId> poison_trail(const Inquiry& inquiry);

/// The origins that depend on this one and whose error passes the limit, in the order computed.
std::vector<OriginId> affected_by(const Inquiry& inquiry, OriginId origin, double limit);

/// The declared node, among the float operands of this origin, that has the greatest error.
std::optional<NodeId> worst_operand(const Inquiry& inquiry, OriginId origin);

/// The first origin whose error passes the limit and is many times that of its operands, as where
/// small errors turn a choice or meet a cancellation.
std::optional<OriginId> first_amplifier(const Inquiry& inquiry, double limit);

}  // namespace ulpscope
