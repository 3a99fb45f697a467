#include "codecs/onnx/writing/document.hpp"

#include <algorithm>

#include "tensor/pieces.hpp"

namespace ulpscope::onnx {

TensorStream stream_of(const Tensor& tensor) {
  return {tensor.type(), [tensor](const PieceSink& sink) {
            for_each_piece({tensor}, [&](std::span<const Tensor> pieces) { sink(pieces[0]); });
          }};
}

void prune(NewGraph& graph, const std::vector<std::string>& outputs) {
  Names& read = graph.names_read;
  read.insert_range(outputs);
  const auto is_read = [&](const std::string& name) {
    return !name.empty() && read.contains(name);
  };
  for (auto node = graph.nodes.end(); node != graph.nodes.begin();) {
    --node;
    if (std::ranges::none_of(node->outputs, is_read)) {
      node = graph.nodes.erase(node);
      continue;
    }
    read.insert_range(node->inputs);
    for (const auto& [attribute, body] : node->bodies) {
      read.insert_range(body->names_read);
    }
  }
  graph.initializers.remove_if([&](const NewInitializer& each) { return !is_read(each.name); });
}

}  // namespace ulpscope::onnx
