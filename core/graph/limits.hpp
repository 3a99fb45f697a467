#pragma once

// What a whole program may ask for. docs/reference/diagnostics.md lists all limits.

#include "graph/diagnostic.hpp"

namespace ulpscope {

inline constexpr Index max_nodes = 500'000;
/// A node counts once more for so many operands, since a loop repeats them all.
inline constexpr Index operands_per_node = 32;
/// Of graphs within graphs, whether they are called or written in place.
inline constexpr int max_graph_depth = 100;

/// Work is counted in multiply-adds of float32. engine/costs.hpp says what a node takes.
inline constexpr Index max_run_work = Index{1} << 42;
/// Of the constants that are computed while a file is read.
inline constexpr Index max_reading_work = Index{1} << 32;
/// Of an element that is read or written outside a product.
inline constexpr Index element_work = 16;

/// Of the values that a run holds at one time. WebAssembly has no more.
inline constexpr Index max_held_bytes = Index{1} << 32;

inline Diagnostic too_many_nodes() {
  return error(codes::limit_exceeded,
               "the model has more than 500,000 nodes, with any calls and loops written out");
}

inline Diagnostic nests_too_deep() {
  return error(codes::limit_exceeded, "calls and regions nest more than ", max_graph_depth,
               " deep");
}

/// `verb` is such as "compute".
inline Diagnostic no_memory_to(std::string_view verb, const TensorType& type) {
  return error(codes::out_of_memory, "there is not enough memory to ", verb, " this ", type)
      .with_fix("use a smaller batch or shorter inputs, or close other programs");
}

inline Diagnostic too_much_work() {
  return error(codes::limit_exceeded,
               "by this node a run takes more than the limit of 2^42 operations")
      .with_fix("use a smaller batch, or a part of the model");
}

}  // namespace ulpscope
