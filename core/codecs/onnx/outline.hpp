#pragma once

// A model with its names resolved, its functions inlined and an origin for each node. None of that
// depends on the arguments, so all the programs of one file have the same origins.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codecs/onnx/functions.hpp"
#include "engine/control_flow.hpp"

namespace ulpscope::onnx {

struct Rule;

/// Where an origin stands in the file.
struct Place {
  /// The node in whose subgraph it lies, or that calls its function. None in the model's own graph.
  std::optional<OriginId> holder;
  /// The holder's attribute that has the subgraph, or else the function that it calls.
  std::string attribute;
  const FileFunction* function = nullptr;
  /// As the file has it. It is null for an input or an initializer, which `tensor` then names.
  const FileNode* node = nullptr;
  std::string tensor;
};

/// At any depth.
bool lies_in_function(const std::vector<Place>& places, OriginId id);

struct Statement;

/// A graph. Each of its values has a slot that no other in the model has.
struct Block {
  const FileGraph* graph = nullptr;
  std::vector<OriginId> argument_origins;
  Slots arguments;
  std::vector<Statement> statements;
  std::vector<OriginId> result_origins;
  Slots results;
};

/// One node. That of a call follows the function's own, and takes their results as its inputs.
struct Statement {
  OriginId origin = 0;
  /// With the attributes that its function was called with.
  std::shared_ptr<const FileNode> node;
  /// Where each of those stands in the file.
  AttributeSources attribute_sources;
  Index opset = 0;
  /// Null for a call, and for a node that is at fault whatever the arguments.
  const Rule* rule = nullptr;
  /// What it calls, unless it is at fault.
  const FileFunction* function = nullptr;
  /// Whether an output of the model depends on it, if only by its shape.
  bool is_needed = false;
  std::vector<std::optional<Slot>> inputs;
  std::vector<std::optional<Slot>> outputs;
  std::map<std::string, Block, std::less<>> bodies;
};

struct Initializer {
  OriginId origin;
  const StoredTensor* tensor;
};

/// Each with the origin near which it is to be listed.
using Faults = std::vector<std::pair<OriginId, Diagnostic>>;

void add_fault(Faults& faults, OriginId near, Diagnostic fault);

struct Outline {
  /// The inputs, the nodes, and each initializer just before its first use. A node comes after
  /// those of its subgraphs or its function.
  Origins origins;
  /// By origin.
  std::vector<Place> places;
  Block main;
  std::size_t slot_count = 0;
  /// Those that something reads.
  std::map<Slot, Initializer> initializers;
  Faults faults;
};

/// The result refers to the model. It calls `fail` past a limit.
Outline outline_of(const FileModel& model);

}  // namespace ulpscope::onnx
