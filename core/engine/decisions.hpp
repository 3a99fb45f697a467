#pragma once

// Values that decide a program's shapes, branches and loops. ops/guard.hpp says how a run is held
// to them.

#include <optional>
#include <span>

#include "engine/builder.hpp"
#include "engine/execution.hpp"
#include "ops/guard.hpp"

namespace ulpscope {

using ops::Decision;

/// Whether a plan is taken to have a say in the value. Dimensions that come of constants, other
/// dimensions and settings given as arguments are folded at their declared types instead.
bool needs_guard(const Builder& builder, NodeId id, Decision decision);

/// The value by which the reader goes on, with a guard if it needs one. There is none while it
/// awaits an argument.
std::optional<Tensor> decide(Builder& builder, NodeId id, Decision decision);

/// For an experiment, which is to go on whatever it would decide. The run has not begun.
void waive_guards(Execution& run, const Program& program);

/// The first guard that stops a run.
struct Divergence {
  /// Its place among the guards, which every rewrite keeps.
  std::size_t ordinal;
  Tensor found;
};

/// It runs only what the guards need, and calls `fail` if anything else stops that.
std::optional<Divergence> find_divergence(const RunnableProgram& program,
                                          std::span<const Tensor> arguments);

}  // namespace ulpscope
