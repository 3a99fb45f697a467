#pragma once

// The one flat graph to which every file is lowered.

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/origin.hpp"
#include "tensor/settings.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

/// A place in `Program::nodes`.
using NodeId = std::size_t;
using NodeIds = std::vector<NodeId>;

/// One operation with one result.
struct Node {
  /// A kind in the operator table.
  std::string kind;
  /// Earlier nodes, in operand order.
  NodeIds parents;
  TensorType type;
  Attributes attributes;
  OriginId origin = 0;
  /// Null outside all calls and loops. Inside, an origin has a result of its own in each frame.
  std::shared_ptr<const Frame> frame;
  /// The default, unless a plan has set it.
  ArithmeticSettings arithmetic;

  [[nodiscard]] bool flag(std::string_view name) const { return attributes.get<bool>(name); }
  [[nodiscard]] Index integer(std::string_view name) const { return attributes.get<Index>(name); }
  [[nodiscard]] const Indices& list(std::string_view name) const {
    return attributes.get<Indices>(name);
  }
  [[nodiscard]] const std::string& choice(std::string_view name) const {
    return attributes.get<std::string>(name);
  }
};

struct Weight {
  Tensor value;
  /// The numbers as the file gave them, where the file left their format open. A change of format
  /// starts from these, so that it rounds once.
  std::optional<Tensor> unrounded;
};

/// One node's record in the payload, by the names that its operator gives them.
using Weights = std::map<std::string, Weight, std::less<>>;

struct Program {
  /// In dependency order.
  std::vector<Node> nodes;
  std::map<NodeId, Weights> payload;
  /// Every `input` node once, in argument order.
  NodeIds inputs;
  NodeIds outputs;
  /// Shared by all the programs that come from one file.
  std::shared_ptr<const Origins> origins;

  [[nodiscard]] const Origin& origin_of(NodeId id) const { return (*origins)[nodes[id].origin]; }

  [[nodiscard]] const Weights& weights_of(NodeId id) const {
    static const Weights none;
    const auto found = payload.find(id);
    return found != payload.end() ? found->second : none;
  }
};

}  // namespace ulpscope
