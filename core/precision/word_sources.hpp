#pragma once

// Where a value's words come from, behind the nodes that only pass them on.

#include "graph/program.hpp"

namespace ulpscope {

/// Whether all that the node does is to change its operand's element type.
bool is_conversion(const Node& node);

/// By node id: the node whose words this one only rearranges or converts, or else the node itself.
NodeIds find_word_sources(const Program& program);

}  // namespace ulpscope
