#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/location.hpp"
#include "tensor/shape.hpp"

namespace ulpscope {

/// A node as its file names it: the id in an artifact, and a name in other formats.
using NodeName = std::variant<Index, std::string>;

/// A place in `Origins`.
using OriginId = std::size_t;

/// A node of the user's file. It may lower to any number of nodes of the graph, but everything
/// that is said to the user speaks of origins.
struct Origin {
  /// Unique in its file.
  NodeName name;
  /// The operation, in the file's own spelling.
  std::string kind;
  /// What the exporter called the node. It may be empty, and need not be unique.
  std::string label;
  /// The enclosing modules or functions, outermost first and joined by "/".
  std::string scope;
  std::optional<Location> location;
  std::vector<OriginId> parents;
  /// Of the result, or of the first of several. They are absent where they could not be read.
  std::optional<ElementType> element;
  std::optional<Shape> shape;
  /// Whether a loop or a call may lower it more than once. Its nodes are then copies, each with a
  /// result of its own, and not the steps of one operation.
  bool is_repeated = false;
};

using Origins = std::vector<Origin>;

/// "3" or "attn/MatMul": the name as it is typed on a command line.
inline std::string name_text(const NodeName& name) {
  const Index* const id = std::get_if<Index>(&name);
  return id != nullptr ? std::to_string(*id) : std::get<std::string>(name);
}

/// "node 3" or "attn/MatMul": the name as it stands in a sentence.
inline std::string to_text(const Origin& origin) {
  return (std::holds_alternative<Index>(origin.name) ? "node " : "") + name_text(origin.name);
}

}  // namespace ulpscope
