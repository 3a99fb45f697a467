#pragma once

// The rules for one node, in the order in which they apply. Each calls `fail` where it is broken.

#include <vector>

#include "graph/program.hpp"
#include "ops/operator.hpp"

namespace ulpscope {

/// The node's operator, which its attributes and its number of parents must suit.
const Operator& check_form(const Node& node, std::string_view name);

void check_shape_limits(const Shape& shape);

/// The shape that the operator's rule gives.
Shape infer_shape(const Operator& definition, const Check& check);

void check_types(const Operator& definition, const Check& check);

/// The types of a node's parents, in operand order.
std::vector<TensorType> operand_types(const Program& program, const Node& node);

/// What the payload may hold for a node whose shape rule has passed.
std::vector<WeightSpec> weight_specs(const Program& program, NodeId id);

/// The operation as the user's file spells it.
std::string_view operation_name(const Program& program, const Node& node);

/// The refusal of an unknown kind, with the nearest of those known.
Diagnostic unknown_operator(std::string_view kind, const std::vector<std::string>& known);

}  // namespace ulpscope
