#pragma once

#include <span>
#include <vector>

#include "engine/checked_program.hpp"
#include "graph/diagnostic.hpp"
#include "tensor/arithmetic.hpp"

namespace ulpscope {

struct Run {
  std::vector<Tensor> outputs;
  /// Indexed by node id.
  std::vector<Flags> node_flags;
  /// By node id: whether only branches that were not taken use the node. Its flags are dropped.
  std::vector<bool> is_untaken;

  [[nodiscard]] Flags flags() const;
};

/// Evaluates every node in order, needed or not, and frees each value after its last use.
/// It refuses, in this order: a program with obstacles, arguments that are not the inputs', and a
/// value outside an operator's domain.
Outcome<Run> interpret(const CheckedProgram& program, std::span<const Tensor> arguments,
                       Path path = Path::fastest);

/// Errors for arguments of the wrong number, element type or shape, or that are not what the
/// program assumed.
Diagnostics check_arguments(const CheckedProgram& program, std::span<const Tensor> arguments);

/// One runnable node other than an input. It calls `fail` on a value outside its domain.
/// What comes of deferred operands may be deferred too, and the arithmetic then owes its flags.
Tensor evaluate_node(const Program& program, NodeId id, std::span<const Tensor> operands,
                     Arithmetic& arithmetic);

}  // namespace ulpscope
