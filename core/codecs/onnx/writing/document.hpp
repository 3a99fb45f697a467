#pragma once

// An ONNX model that is about to be written. Its weights are made only as they go out.

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "codecs/onnx/graph.hpp"
#include "codecs/onnx/node_order.hpp"

namespace ulpscope::onnx {

/// Takes the next elements of a tensor in row-major order, in any shape.
using PieceSink = std::function<void(const Tensor&)>;

struct TensorStream {
  TensorType type;
  std::function<void(const PieceSink&)> produce;
};

/// A deferred tensor must lie in row-major order.
TensorStream stream_of(const Tensor& tensor);

struct NewInitializer {
  std::string name;
  TensorStream data;
  /// As `StoredTensor` has them.
  std::string notes;
};

struct NewGraph;

struct NewNode : FileNode {
  /// They take the place of the graphs in the attributes of these names.
  std::map<std::string, std::shared_ptr<const NewGraph>> bodies;
};

struct NewGraph {
  /// In dependency order.
  std::list<NewNode> nodes;
  std::list<NewInitializer> initializers;
  /// As `FileGraph` has them.
  std::string other_fields;
  /// All that its nodes and their subgraphs read. `prune` fills it.
  Names names_read;
};

/// Takes out the nodes and the initializers that these outputs do not need. Subgraphs have been
/// pruned already.
void prune(NewGraph& graph, const std::vector<std::string>& outputs);

struct NewModel {
  Index opset = 0;
  NewGraph graph;
  /// As `FileModel` has them. The opset and the IR version in them are raised as they are written.
  std::string other_fields;
};

}  // namespace ulpscope::onnx
