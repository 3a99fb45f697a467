#pragma once

// The kinds and keys of the first version 1 exporters.

#include <optional>
#include <string_view>

#include "codecs/json/field.hpp"
#include "graph/program.hpp"

namespace ulpscope::artifact {

/// The kind that replaced an early one. No result means that this is no early kind.
std::optional<std::string_view> successor_of_early_kind(std::string_view kind);

/// Gives a node with an early spelling today's kind and attributes, and leaves any other alone.
/// `operand` is the shape of its first parent, if that is known.
void translate_early_spelling(const Record& record, const std::optional<Shape>& operand,
                              Node& node);

}  // namespace ulpscope::artifact
