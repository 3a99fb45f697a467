#pragma once

#include <span>
#include <string_view>

#include "ops/operator.hpp"

namespace ulpscope {

/// Begins the kind of every operator that the artifact format lacks.
inline constexpr std::string_view extension_prefix = "ulpscope.";

/// Every operator, family by family.
std::span<const Operator> operators();

/// Null if there is no such kind.
const Operator* find_operator(std::string_view kind);

/// The node has passed the checker.
inline const Operator& operator_of(const Node& node) { return *find_operator(node.kind); }

inline bool is_product(const Node& node) { return operator_of(node).summed_axes != nullptr; }
inline bool is_conversion(const Node& node) { return operator_of(node).converts; }

/// Whether an accumulator or an order can change the node's result.
inline bool has_sums(const Node& node) {
  return operator_of(node).sums &&
         (!node.attributes.has("combiner") || node.choice("combiner") == "add");
}

}  // namespace ulpscope
