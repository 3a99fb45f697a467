#pragma once

#include "graph/program.hpp"

namespace ulpscope {

NodeIds find_nodes(const Program& program, std::string_view kind);
NodeIds find_guards(const Program& program);

/// The inputs, the outputs, the guards, and what they need.
Program without_unused(const Program& program);

/// What some outputs need, and no other guard. The program may be one that is still being built.
struct Ancestry {
  Program program;
  /// For each of its nodes, the one that it was.
  NodeIds sources;
};
Ancestry ancestry_of(const Program& program, const NodeIds& inputs, const NodeIds& outputs);

}  // namespace ulpscope
