#pragma once

#include <cstddef>
#include <memory>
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

/// Where a node comes from in the program that was exported. What the file does not say is empty.
/// It is only shown: no result depends on it, and no writer of files copies it.
struct Provenance {
  /// As the model's owner spells it, such as "encoder.block.1.wo".
  std::string module;
  /// "model.py:12", without the file's folders.
  std::string source;
  /// The statement on that line.
  std::string code;
  /// For a constant that the exporter only numbered: the operation that reads it first. The other
  /// fields are then that reader's.
  std::string reader;

  [[nodiscard]] std::size_t size() const {
    return module.size() + source.size() + code.size() + reader.size();
  }
};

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
  Provenance provenance;
  /// Of a quantiser: whether the tool that wrote it may have folded a ReLU into its range.
  bool may_hold_activation = false;
};

using Origins = std::vector<Origin>;

/// One call of a function, or one iteration of a loop. An origin is lowered once in each.
struct Frame {
  /// The call or the loop, where that is a node of the file.
  std::optional<OriginId> holder;
  /// From 0.
  std::optional<Index> iteration;
  std::shared_ptr<const Frame> outer;
};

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
