#pragma once

// Which outputs show the damage of which others.

#include <cstddef>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope {

/// By output: the other outputs that are computed from it, as logits are from hidden states.
std::vector<std::vector<std::size_t>> find_later_outputs(const Program& program);

}  // namespace ulpscope
