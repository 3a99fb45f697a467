#pragma once

// From a graph that holds graphs to the flat one: calls are inlined, loops unrolled, and all
// branches computed.

#include <span>

#include "engine/builder.hpp"

namespace ulpscope {

/// A value of one function, by number. A loop or a branch sees the slots around it.
using Slot = std::size_t;
using Slots = std::vector<Slot>;

struct Body;

struct Step {
  enum class Form : std::uint8_t { nodes, call, loop, conditional };

  Form form = Form::nodes;
  OriginId origin = 0;
  Slots operands;
  Slots results;
  /// Adds the nodes for these operands, each time that the step is met, and gives its results.
  std::function<NodeIds(Builder&, const NodeIds&)> lower;
  /// What is called; or a loop's condition and body; or the branches.
  std::vector<std::shared_ptr<const Body>> bodies;
};

struct Body {
  Slots arguments;
  std::vector<Step> steps;
  Slots results;
  /// For a caller, to which these slots mean nothing.
  std::vector<OriginId> argument_origins;
  std::vector<OriginId> result_origins;
  /// How many bodies lie one inside another here, this one included.
  int depth = 1;
  /// With calls inlined, and no iteration of any loop.
  Index least_steps = 0;

  void append(Step step);
};

/// A file's graph, whose names are resolved, but whose steps may hold graphs of their own.
struct NestedGraph {
  struct Input {
    OriginId origin;
    TensorType type;
    std::optional<Tensor> assumed;
  };

  std::shared_ptr<const Origins> origins;
  std::vector<Input> inputs;
  std::shared_ptr<const Body> body;
};

struct Flattened {
  Outcome<CheckedProgram> program;
  /// Of loops whose number of iterations might differ in another format. A refusal has them too.
  Diagnostics warnings;
  /// Whether a loop depended on an argument with no value. Each loop from there on made one
  /// iteration, so the program shows the model's structure, but does not compute its result.
  bool awaits_arguments = false;
  Index step_count = 0;
};

/// There are either no arguments, or all. The limit on nodes also counts `earlier_steps`.
Flattened flatten(const NestedGraph& graph, std::span<const Tensor> arguments = {},
                  Index earlier_steps = 0);

/// One program for samples whose loops may differ in length. Each sample gets a further bool
/// argument for every iteration that only some of them make.
Outcome<CheckedProgram> flatten_for_batch(const NestedGraph& graph,
                                          std::span<std::vector<Tensor>> samples);

/// Unrolls the loop of the builder's origin for as long as `goes_on`, and gives the number of
/// iterations. Both functions work in the iteration's frame. It calls `fail` past the limit.
Index unroll_while(Builder& builder, const std::function<bool(Index)>& goes_on,
                   const std::function<void(Index)>& body);

/// The same for a known number of iterations, which only the limit on nodes bounds.
void unroll(Builder& builder, Index count, const std::function<void(Index)>& body);

/// Unrolls a loop of known length, which `body` may end early by returning false. It calls `fail`
/// if `total`, the sum of a file's counts, passes the limit.
void repeat(Builder& builder, Index count, Index& total, const std::function<bool(Index)>& body);

}  // namespace ulpscope
