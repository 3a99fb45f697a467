#pragma once

#include <map>

#include "graph/program.hpp"

namespace ulpscope {

/// The part of a program that its outputs need once these values are known. They become constants.
/// The inputs and the guards stay, needed or not.
Program cut_at(const Program& program, const std::map<NodeId, Tensor>& known);

}  // namespace ulpscope
