#include "codecs/onnx/node_order.hpp"

#include <algorithm>
#include <ranges>

namespace ulpscope::onnx {
namespace {

using Positions = std::vector<std::size_t>;

/// By node: those that it reads.
std::vector<Positions> find_dependencies(const std::vector<FileNode>& nodes,
                                         const std::vector<Names>& read_inside) {
  std::map<std::string_view, std::size_t> makers;
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    for (const std::string& output : nodes[id].outputs) {
      makers.emplace(output, id);
    }
  }
  makers.erase("");
  std::vector<Positions> dependencies(nodes.size());
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    const auto depend_on = [&](const std::string& name) {
      if (const auto maker = makers.find(name); maker != makers.end()) {
        dependencies[id].push_back(maker->second);
      }
    };
    std::ranges::for_each(nodes[id].inputs, depend_on);
    std::ranges::for_each(read_inside[id], depend_on);
  }
  return dependencies;
}

}  // namespace

void sort_nodes(FileGraph& graph, const std::vector<Names>& read_inside) {
  const std::vector<Positions> dependencies = find_dependencies(graph.nodes, read_inside);
  struct Visit {
    std::size_t node;
    std::size_t dependencies_seen = 0;
  };
  std::vector<FileNode> ordered;
  std::vector<bool> is_met(graph.nodes.size());
  std::vector<Visit> path;
  const auto meet = [&](std::size_t id) {
    if (!is_met[id]) {
      is_met[id] = true;
      path.push_back({id});
    }
  };
  for (std::size_t root = 0; root < graph.nodes.size(); ++root) {
    for (meet(root); !path.empty();) {
      const std::size_t id = path.back().node;
      if (path.back().dependencies_seen < dependencies[id].size()) {
        meet(dependencies[id][path.back().dependencies_seen++]);
      } else {
        ordered.push_back(std::move(graph.nodes[id]));
        ordered.back().position = id;
        path.pop_back();
      }
    }
  }
  graph.nodes = std::move(ordered);
}

Names names_from_outside(const FileGraph& graph, std::vector<Names> read_inside) {
  Names names;
  for (Names& more : read_inside) {
    names.merge(more);
  }
  for (const FileValue& output : graph.outputs) {
    names.insert(output.name);
  }
  for (const FileNode& node : graph.nodes) {
    names.insert_range(node.inputs);
  }
  const auto forget = [&](const std::string& name) { names.erase(name); };
  for (const FileNode& node : graph.nodes) {
    std::ranges::for_each(node.outputs, forget);
  }
  std::ranges::for_each(graph.inputs, forget, &FileValue::name);
  std::ranges::for_each(graph.initializers | std::views::keys, forget);
  return names;
}

}  // namespace ulpscope::onnx
