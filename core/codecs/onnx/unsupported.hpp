#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph/diagnostic.hpp"

namespace ulpscope::onnx {

/// By operator: the nodes that use it.
using OperatorUses = std::map<std::string, std::vector<OriginId>>;

/// One error for all the operators that have no rule, at the first node that uses any.
Diagnostic unsupported_operators(const OperatorUses& uses, const Origins& origins);

}  // namespace ulpscope::onnx
