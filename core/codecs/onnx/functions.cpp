#include "codecs/onnx/functions.hpp"

#include <algorithm>

#include "codecs/onnx/operators/families.hpp"
#include "graph/limits.hpp"

namespace ulpscope::onnx {
namespace {

class CallCounter {
 public:
  explicit CallCounter(const FileModel& model) : model_{model} {}

  /// Of a graph with its calls inlined, and each subgraph counted once.
  struct Size {
    Index nodes = 0;
    int depth = 1;
  };

  Size size_of(const FileGraph& graph, int depth) {
    if (depth > max_graph_depth) {
      fail(nests_too_deep());
    }
    Size size{.nodes = std::ssize(graph.nodes)};
    const auto add = [&](const Size& inner) {
      size = {saturating_add(size.nodes, inner.nodes), std::max(size.depth, inner.depth + 1)};
    };
    for (const FileNode& node : graph.nodes) {
      if (const FileFunction* const function = function_called_by(node, model_)) {
        add(size_of_call(node, *function, depth + 1));
      }
      for (const auto& [name, attribute] : node.attributes) {
        if (attribute.body) {
          add(size_of(*attribute.body, depth + 1));
        }
      }
    }
    return size;
  }

 private:
  Size size_of_call(const FileNode& call, const FileFunction& function, int depth) {
    const auto [entry, is_new] = sizes_.try_emplace(&function);
    if (is_new) {
      entry->second = size_of(function.body, depth);
    } else if (!entry->second) {
      fail(error(codes::invalid_parent, "the function ", in_quotes(call.op_type),
                 " calls itself, which ONNX does not allow"));
    }
    return *entry->second;
  }

  const FileModel& model_;
  /// Empty for a function that is being counted.
  std::map<const FileFunction*, std::optional<Size>> sizes_;
};

const FileAttribute* attribute_for(const FunctionCall& call, const std::string& name) {
  if (const auto given = call.attributes.find(name); given != call.attributes.end()) {
    return given->second;
  }
  const auto usual = call.function.defaults.find(name);
  return usual != call.function.defaults.end() ? &usual->second : nullptr;
}

}  // namespace

const FileFunction* function_called_by(const FileNode& node, const FileModel& model) {
  if (model.functions.empty() || (node.overload.empty() && find_rule(node.op_type) != nullptr)) {
    return nullptr;
  }
  const auto found = model.functions.find({node.op_type, node.overload});
  return found != model.functions.end() ? &found->second : nullptr;
}

void check_calls(const FileModel& model) {
  const auto [nodes, depth] = CallCounter{model}.size_of(model.graph, 1);
  if (depth > max_graph_depth) {
    fail(nests_too_deep());
  }
  if (nodes > max_nodes) {
    fail(too_many_nodes());
  }
}

AttributeSources sources_of(const FileNode& node, const FunctionCall* call) {
  AttributeSources sources;
  for (const auto& [name, attribute] : node.attributes) {
    if (attribute.reference.empty()) {
      sources.emplace(name, &attribute);
      continue;
    }
    if (call == nullptr) {
      fail(error(codes::invalid_field, "the attribute ", in_quotes(name),
                 " refers to that of a function, but this node lies in none"));
    }
    const FileAttribute* const given = attribute_for(*call, attribute.reference);
    if (given != nullptr && given->body) {
      fail(error(codes::unsupported, "a graph as the attribute of a function is not supported")
               .with_fix("expand the functions with onnx.inliner.inline_local_functions"));
    }
    if (given != nullptr) {
      sources.emplace(name, given);
    }
  }
  return sources;
}

std::shared_ptr<const FileNode> with_attributes(const FileNode& node,
                                                const AttributeSources& sources) {
  const auto is_own = [](const auto& entry) { return entry.second.reference.empty(); };
  if (std::ranges::all_of(node.attributes, is_own)) {
    return {std::shared_ptr<const FileNode>{}, &node};
  }
  const auto copy = std::make_shared<FileNode>(node);
  copy->attributes.clear();
  for (const auto& [name, attribute] : sources) {
    copy->attributes.emplace(name, *attribute);
  }
  return copy;
}

}  // namespace ulpscope::onnx
