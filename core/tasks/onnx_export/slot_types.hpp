#pragma once

// The type of every value of a model under a plan. It is found without shapes, so that a branch
// which no sample takes has its types too.

#include <cstdint>
#include <optional>
#include <vector>

#include "codecs/onnx/outline.hpp"
#include "tasks/onnx_export/planned_origins.hpp"

namespace ulpscope::onnx {

struct SlotType {
  /// From least to most.
  enum class Dependence : std::uint8_t { constants, shapes, data };

  /// Absent unless its elements are floats of 16 bits or more. All others are left as they are.
  std::optional<Format> declared;
  /// Between nodes, under the plan.
  Format stored = formats::float32;
  /// A sequence or an optional, which keeps its declared type.
  bool is_container = false;
  Dependence depends_on = Dependence::data;
  /// Whether the planned program computes it.
  bool runs = true;
  /// Null for arguments, initializers and the results of subgraphs.
  const Statement* maker = nullptr;

  [[nodiscard]] bool is_float() const { return declared && !is_container; }
  /// The format of its declaration in the new file.
  [[nodiscard]] std::optional<Format> planned() const {
    return is_float() ? std::optional{stored} : std::nullopt;
  }
};

/// By slot.
using SlotTypes = std::vector<SlotType>;

SlotTypes infer_slot_types(const Outline& outline, const PlannedOrigins& planned);

/// Whether the node's work is to choose a shape or an index, for which it keeps the declared types.
bool only_decides(const Statement& statement, const PlannedOrigins& planned);

/// How a node's subgraphs meet it.
struct Wiring {
  /// By input of the node: the argument that takes its first value, if one does.
  std::vector<std::optional<Slot>> arguments;
  /// By result of a subgraph: the node's output that has its type, if one does.
  std::vector<std::optional<std::size_t>> outputs;
  /// The node's first outputs are carried from one iteration to the next, in these arguments.
  Slots carried;
};

Wiring wiring_of(const Statement& statement);

}  // namespace ulpscope::onnx
