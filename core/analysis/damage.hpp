#pragma once

// Following damage through the graph, from what a run has shown.

#include <optional>
#include <span>
#include <vector>

#include "analysis/inquiry.hpp"

namespace ulpscope {

/// The origins through which a NaN or an infinity reaches an output, in the order computed. One
/// that a later node masks is not among them.
std::vector<OriginId> poison_trail(const Inquiry& inquiry);

/// The origins that depend on this one and whose error passes the limit, in the order computed.
std::vector<OriginId> affected_by(const Inquiry& inquiry, OriginId origin, double limit);

/// This origin and those that depend on it, or else all, in the order computed.
std::vector<OriginId> origins_from(const Inquiry& inquiry, std::optional<OriginId> origin);

/// Whether one of the origin's ancestors, up to this many steps back, is `ancestor`.
bool descends_from(const Origins& origins, OriginId origin, OriginId ancestor, int steps);

/// By origin: whether it lies a few steps from this one, as the steps of one computation do.
std::vector<bool> find_neighbours(const Program& program, OriginId origin);

/// Whether the node is a product whose error comes of quantising its operands.
bool quantises_operands(const Column& column, OriginId origin);

/// By origin: how many times it magnifies the error of its operands. It is 0 for a node that makes
/// most of its error itself.
std::vector<double> error_gains(const Inquiry& inquiry);

/// The declared node, among the float operands of this origin, that has the greatest error.
std::optional<NodeId> worst_operand(const Inquiry& inquiry, OriginId origin);

/// The first origin whose error passes the limit and is many times that of its operands, as where
/// small errors turn a choice or meet a cancellation.
std::optional<OriginId> first_amplifier(const Inquiry& inquiry, double limit);

}  // namespace ulpscope
