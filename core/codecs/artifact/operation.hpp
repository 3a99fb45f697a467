#pragma once

// A node's kind and attributes, from any of the spellings that artifacts have had.

#include <optional>
#include <string>

#include "codecs/json/field.hpp"
#include "graph/program.hpp"

namespace ulpscope::artifact {

/// The operation as messages call it: the `kind`, or the `primitive` of a custom node.
std::string operation_name(const Record& record);

/// Fills in the kind and attributes of a node that has its type. `operand` is the shape of the
/// first parent, if that is known.
void read_operation(const Record& record, int version, const std::optional<Shape>& operand,
                    Node& node);

}  // namespace ulpscope::artifact
