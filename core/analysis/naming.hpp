#pragma once

// A node in the terms of the model's owner: its operator, its module and its line of source.

#include <string>

#include "graph/origin.hpp"

namespace ulpscope::wording {

/// "MatMul in encoder.wo, model.py:12", or as much of it as is known.
std::string description(const Origin& origin);

/// "`node_7` (MatMul in `encoder.wo`, `model.py:12`)", less what the name itself says. It is
/// "node 3 (matmul)" where nodes have only numbers.
std::string mention(const Origin& origin);

}  // namespace ulpscope::wording
