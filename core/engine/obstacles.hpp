#pragma once

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"

namespace ulpscope {

/// What stops a valid program from running on any arguments: missing weights, calls with no body,
/// operations that a type does not have, and tensors, work or memory past the limits. They are
/// errors, in the order of the nodes, with at most one for each origin.
Diagnostics find_obstacles(const CheckedProgram& program);

/// A program with no obstacles. An `Execution` takes no other, so no run can pass the limits.
class RunnableProgram : public CheckedProgram {
 public:
  static Outcome<RunnableProgram> of(const CheckedProgram& program);

 private:
  explicit RunnableProgram(const CheckedProgram& program) : CheckedProgram{program} {}
};

/// The obstacle of one node that passed the checker. It calls `fail`.
void check_runnable(const Program& program, NodeId id);

}  // namespace ulpscope
