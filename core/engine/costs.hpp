#pragma once

// What a run would take, from the shapes alone. So a few bytes that ask for days of work, or for
// more memory than there is, are refused before anything is computed.

#include <optional>

#include "graph/diagnostic.hpp"
#include "graph/program.hpp"

namespace ulpscope {

/// The terms of each sum, or none if the node is no product.
std::optional<Index> product_terms(const Program& program, const Node& node);

/// Roughly, in multiply-adds of float32. The node has passed the checker.
Index work_of(const Program& program, NodeId id);

/// Of a tensor whose elements are all stored.
Index byte_count(const TensorType& type);

/// The nodes in the regions that a node holds.
Index region_size(const Node& node);

/// The refusal, at the first node by which a run is past the limit on work or on memory.
std::optional<Diagnostic> find_excess(const Program& program);

}  // namespace ulpscope
