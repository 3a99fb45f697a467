#pragma once

// Pieces that the rules of many operators share. Each calls `fail` where it does not hold.

#include <cstddef>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope::ops {

/// For operators whose result may have any shape.
Shape declared_shape(const Check& check);

/// The one shape that all the operands have.
Shape common_shape(const Check& check);

/// The attribute's value, which must be an axis of the first operand.
Index checked_axis(const Check& check, std::string_view attribute);

/// The attribute's value, which must list different axes of `shape`.
const Indices& checked_axes(const Check& check, std::string_view attribute, const Shape& shape);

/// The attribute's value, which must have `count` entries.
const Indices& checked_list(const Check& check, std::string_view attribute, Index count);

/// The attribute, or each of its entries, is at least 1.
void require_positive(const Check& check, std::string_view attribute);

/// The attribute is a count of groups, into which so many of `what` fall evenly.
void require_groups(const Check& check, std::string_view attribute, Index extent,
                    std::string_view what);

/// The attribute repeats the first operand's shape.
void require_operand_shape(const Check& check, std::string_view attribute);

void require_least_rank(const Check& check, std::size_t operand, Index rank);

/// `role` says what the operand is for, such as "epsilon".
void require_scalar(const Check& check, std::size_t operand, std::string_view role);

void require_operand_type(const Check& check, std::size_t operand, const ElementType& type);

void require_shape(const Check& check, std::size_t operand, const Shape& shape);

/// Any integer type but bool.
void require_integer_operand(const Check& check, std::size_t operand);

void require_result_type(const Check& check, const ElementType& type);

/// Both are floats, both integers or both bools, so that one can be computed in the other.
void require_same_family(const Check& check, const ElementType& operand, const ElementType& other);

/// The node is one of an operation's `count` results.
void require_result_index(const Check& check, std::size_t count);

/// The type rule of most operators: every operand has the node's element type.
void same_types(const Check& check);

/// A type rule that allows anything.
void any_types(const Check& check);

/// "the operand", or "the second operand" where there are several.
std::string operand_name(const Check& check, std::size_t operand);

}  // namespace ulpscope::ops
