#pragma once

// A node depends on its inputs, and on whatever its subgraphs read from around them.

#include <set>

#include "codecs/onnx/graph.hpp"

namespace ulpscope::onnx {

using Names = std::set<std::string, std::less<>>;

// In both, `read_inside` has the names that each node's subgraphs read, in the order of the file.

/// Gives each node its position, and puts it after those that it reads. The format demands that
/// order, but converters to float16 append their casts at the end, and runtimes allow it. Nodes on
/// a cycle come out in some order, and are reported later.
void sort_nodes(FileGraph& graph, const std::vector<Names>& read_inside);

/// What the graph reads, and does not make.
Names names_from_outside(const FileGraph& graph, std::vector<Names> read_inside);

}  // namespace ulpscope::onnx
