#pragma once

// A module whose names are resolved and whose operations are checked, but whose calls, loops and
// conditionals are still there. It holds nothing of the text.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "graph/program.hpp"

namespace ulpscope::stablehlo {

/// A value of one function, by number.
using Slot = std::size_t;
using Slots = std::vector<Slot>;

struct Step;

struct Body {
  Slots arguments;
  std::vector<Step> steps;
  Slots results;
  /// For a caller, to which these slots mean nothing.
  std::vector<OriginId> argument_origins;
  std::vector<OriginId> result_origins;
  /// How many bodies lie one inside another here, this one included.
  int depth = 1;
  /// With calls inlined, and no trip of any loop.
  Index least_steps = 0;
};

struct Step {
  enum class Form : std::uint8_t { nodes, call, loop, conditional };

  Form form = Form::nodes;
  OriginId origin = 0;
  Slots operands;
  Slots results;
  /// One for each result, with slots for parents.
  std::vector<Node> nodes;
  /// Of a constant whose data the file holds.
  std::optional<Tensor> value;
  /// What is called; or a loop's condition and body; or the branches.
  std::vector<std::shared_ptr<const Body>> bodies;
};

/// The function that the module runs.
struct EntryPoint {
  struct Input {
    OriginId origin;
    TensorType type;
    std::optional<Tensor> assumed;
  };

  std::vector<Input> inputs;
  std::shared_ptr<const Body> body;
};

}  // namespace ulpscope::stablehlo
