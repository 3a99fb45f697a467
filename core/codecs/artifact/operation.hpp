#pragma once

// A node's kind and attributes, from any of the spellings that artifacts have had.

#include <optional>
#include <string>

#include "codecs/json/field.hpp"
#include "ops/operator.hpp"

namespace ulpscope::artifact {

/// The operation as messages call it: the `kind`, the `primitive` of a custom node, or the `name`
/// of a call that stands for an operator.
std::string operation_name(const Record& record);

/// Fills in the kind and attributes of a node that has its type. `operand` is the shape of the
/// first parent, if that is known.
void read_operation(const Record& record, int version, const std::optional<Shape>& operand,
                    Node& node);

/// Turns a call named "ulpscope.*" into the operator that it stands for, once its signature holds.
void resolve_extension(const Record& record, const Check& call, Node& node);

}  // namespace ulpscope::artifact
