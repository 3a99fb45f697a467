#pragma once

// A piece of a program as a program of its own.

#include <span>
#include <vector>

#include "analysis/extract/outline.hpp"
#include "precision/apply.hpp"

namespace ulpscope::extract {

/// Its nodes keep their origins. Origins that it has no nodes of may be listed too.
struct Part {
  CheckedProgram program;
  std::vector<Tensor> arguments;

  /// Of arguments, constants and weights.
  [[nodiscard]] Index value_count() const;
};

/// What flows in is what the plan's run on these arguments stored, so that the nodes inside meet
/// the very same operands. The model's own inputs and constants come unrounded, since their
/// rounding may be the fault. It is refused if that run is.
Outcome<Part> cut_out(const Program& program, const Outline& outline, const Planned& planned,
                      std::span<const Tensor> arguments);

}  // namespace ulpscope::extract
