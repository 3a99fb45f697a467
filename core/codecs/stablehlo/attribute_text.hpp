#pragma once

// From the attributes of a node to those of its operation.

#include <string>
#include <vector>

#include "codecs/stablehlo/operations.hpp"
#include "graph/program.hpp"

namespace ulpscope::stablehlo {

/// What stands between the name of an operation in pretty form and its types, given the names of
/// its operands.
std::string pretty_items(const Row& row, const Node& node,
                         const std::vector<std::string>& operands);

/// The entries of an operation in generic form. `rank` is that of its first operand.
std::vector<std::string> generic_entries(const Node& node, Index rank);

}  // namespace ulpscope::stablehlo
