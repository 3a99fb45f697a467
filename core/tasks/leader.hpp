#pragma once

// Where values decide a model's shapes, branches or loops, one run leads: the program is written
// out as that run goes, and guards hold every other run to it.

#include <optional>
#include <span>

#include "codecs/model.hpp"
#include "precision/apply.hpp"

namespace ulpscope {

struct Leader {
  Plan plan;
  /// The reference also passes through the file's own roundings.
  bool is_reference = false;

  [[nodiscard]] Outcome<Planned> planned(const CheckedProgram& program) const;
};

/// The same, but it calls `fail` on a refusal.
Planned planned_by(const Leader& leader, const CheckedProgram& program);

struct Led {
  CheckedProgram program;
  /// A warning of the first thing that the leader decides otherwise than the declared types.
  std::optional<Diagnostic> change;
};

/// The program for these arguments. Without a leader, the declared types decide.
Outcome<Led> specialise_for(const Source& source, std::span<const Tensor> arguments,
                            const std::optional<Leader>& leader);

}  // namespace ulpscope
