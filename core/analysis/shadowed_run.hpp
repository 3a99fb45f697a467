#pragma once

#include <span>

#include "engine/decisions.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

/// A plan's run, with the reference arithmetic one step behind it: the shadow computes each node of
/// the file from the plan's own operands. What then differs is the error that the node made.
class ShadowedRun {
 public:
  struct Step {
    Tensor stored;
    Tensor exact;
  };

  /// Both programs must outlive it.
  ShadowedRun(const Planned& planned, const Planned& reference, std::span<const Tensor> arguments)
      : planned_{planned},
        reference_{reference},
        run_{planned.program, arguments},
        shadow_{reference.program, arguments} {
    shadow_.ignore_flags();
    waive_guards(shadow_, *reference.program);
  }

  /// Takes each declared node that has a stored value, in order.
  Step advance_to(NodeId declared) {
    Step step{run_.advance_to(*planned_.stored[declared]),
              shadow_.advance_to(*reference_.stored[declared])};
    const ElementType& type = step.exact.element_type();
    shadow_.replace(step.stored.element_type() == type ? step.stored
                                                       : Arithmetic{}.cast(step.stored, type));
    return step;
  }

  [[nodiscard]] Execution& run() { return run_; }

 private:
  const Planned& planned_;
  const Planned& reference_;
  Execution run_;
  Execution shadow_;
};

}  // namespace ulpscope
