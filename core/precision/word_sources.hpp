#pragma once

// Where a value's words come from, behind the nodes that only pass them on.

#include "graph/program.hpp"

namespace ulpscope {

/// By node id: the node whose words this one only rearranges or converts, or else the node itself.
NodeIds find_word_sources(const Program& program);

}  // namespace ulpscope
