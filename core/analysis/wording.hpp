#pragma once

// Phrases that findings share.

#include <string>

#include "analysis/range.hpp"
#include "graph/origin.hpp"

namespace ulpscope::wording {

/// "`attn/MatMul`", or "node 3 (matmul)" where nodes have only numbers.
std::string mention(const Origin& origin);

std::string capitalised(std::string sentence);

/// "41 of 1,024 values pass 65,504, the largest 91,220"
std::string values_beyond(const RangeUse& use);

/// "3 of 10 values become zero, the largest 1e-8"
std::string values_zeroed(const RangeUse& use);

}  // namespace ulpscope::wording
