#pragma once

// A graph's `ValueInfoProto`s, which keep their shapes and notes while names and types change.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codecs/onnx/writing/document.hpp"

namespace ulpscope::onnx {

/// A value of the graph that is being written. It has a format if it is a tensor of floats.
struct Named {
  std::string name;
  std::optional<Format> format;
};

struct Interface {
  /// In the order of those that the file's graph has.
  std::vector<Named> inputs;
  std::vector<Named> outputs;
  /// Of the other values that still have their names from the file.
  std::map<std::string, std::optional<Format>, std::less<>> formats;
};

/// Prunes the graph, and gives it the other fields of its source. What is gone is not declared.
void finish_graph(NewGraph& graph, const FileGraph& source, const Interface& interface);

}  // namespace ulpscope::onnx
