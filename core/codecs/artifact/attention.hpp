#pragma once

// The one use of a tuple that has a meaning: result 0 of single-head self-attention.

#include "codecs/json/field.hpp"
#include "engine/checker.hpp"

namespace ulpscope::artifact {

/// How many operations a selection stands for.
inline constexpr Index attention_operation_count = 10;

/// Holds a `tuple_getitem` node, whose result has the shape given, to the rules for its tuple.
void check_attention(const Record& selection, const Record& tuple, const Shape& shape);

/// Adds the operations that a checked selection stands for, on the operand `x`, and returns the
/// last. `like` gives their origin, and the type that `x` and the result must have.
NodeId expand_attention(Checker& checker, const Record& tuple, NodeId x, const Node& like,
                        bool is_typed);

}  // namespace ulpscope::artifact
