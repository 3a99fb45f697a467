#pragma once

// The root of an artifact.

#include <optional>
#include <vector>

#include "codecs/json/field.hpp"

namespace ulpscope::artifact {

/// A list of node ids at the root.
struct IdList {
  Field field;
  Indices ids;
};

struct Document {
  int version = 2;
  /// Whether any tensor node has a `dtype`.
  bool is_typed = false;
  std::vector<Record> nodes;
  /// By node. Any number of others may ask this of one whose keys are many.
  std::vector<bool> is_tuple;
  /// Either is absent if it is at fault.
  std::optional<IdList> inputs;
  std::optional<IdList> outputs;
};

/// Calls `fail` where no node can be read. Other faults of the root are added to `diagnostics`.
Document read_document(const Record& root, Diagnostics& diagnostics);

/// The inputs name every input node once and nothing else, and each output is a tensor node.
void check_interface(const Document& document, Diagnostics& diagnostics);

/// Whether the node has this string under this key.
bool says(const Record& node, std::string_view key, std::string_view value);

inline bool is_tuple(const Record& node) { return says(node, "value_kind", "tuple"); }

}  // namespace ulpscope::artifact
