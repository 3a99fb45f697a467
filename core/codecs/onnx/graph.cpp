#include "codecs/onnx/graph.hpp"

#include <algorithm>

#include "codecs/onnx/protobuf.hpp"
#include "codecs/tensors/binary.hpp"
#include "graph/limits.hpp"

// Field numbers are those of onnx.proto, whose names for them stand beside each case.

namespace ulpscope::onnx {
namespace {

bool is_standard(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

void read_attribute(std::string_view message, ExternalData& external, FileNode& node) {
  FileAttribute attribute;
  std::string name;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 1:  // name
        name = field->bytes();
        break;
      case 2:  // f
      case 7:  // floats
        attribute.float_words += field->words();
        break;
      case 3:  // i
      case 8:  // ints
        field->append_integers(attribute.whole_numbers);
        break;
      case 4:  // s
        attribute.characters = field->bytes();
        break;
      case 5:  // t
        attribute.value = read_tensor(field->bytes(), external);
        break;
      case 20:  // type
        attribute.type = field->integer();
        break;
      default:
        break;
    }
  }
  if (!is_internal(name)) {
    attribute.is_repeated = node.attributes.contains(name);
    node.attributes.insert_or_assign(std::move(name), std::move(attribute));
  }
}

/// PyTorch lists the enclosing modules and then the node: "['', 'block', 'block.attn', 'mul']".
std::string scope_in_list(std::string_view list) {
  const std::size_t end = list.rfind("', '");
  const std::size_t start = end == list.npos || end == 0 ? list.npos : list.rfind('\'', end - 1);
  std::string scope{start == list.npos ? "" : list.substr(start + 1, end - start - 1)};
  std::ranges::replace(scope, '.', '/');
  return scope;
}

/// Other exporters put the scope in the name: "/block/attn/MatMul".
std::string scope_in_name(std::string_view name) {
  name.remove_prefix(name.starts_with('/') ? 1 : 0);
  return std::string{name.contains('/') ? name.substr(0, name.rfind('/')) : ""};
}

FileNode read_node(std::string_view message, ExternalData& external) {
  FileNode node;
  std::string_view domain;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 1:  // input
        node.inputs.emplace_back(field->bytes());
        break;
      case 2:  // output
        node.outputs.emplace_back(field->bytes());
        break;
      case 3:  // name
        node.name = field->bytes();
        break;
      case 4:  // op_type
        node.op_type = field->bytes();
        break;
      case 5:  // attribute
        read_attribute(field->bytes(), external, node);
        break;
      case 7:  // domain
        domain = field->bytes();
        break;
      case 9:  // metadata_props
        if (bytes_in(field->bytes(), 1) == scopes_key) {
          node.scope = scope_in_list(bytes_in(field->bytes(), 2));
        }
        break;
      default:
        break;
    }
  }
  if (!is_standard(domain)) {
    node.op_type = text(domain, '.', node.op_type);
  }
  if (node.scope.empty()) {
    node.scope = scope_in_name(node.name);
  }
  return node;
}

/// An open extent with no name is called after its input and axis. Some exporters write -1 for it.
std::vector<Extent> read_extents(std::string_view shape, const std::string& input) {
  std::vector<Extent> extents;
  for (MessageReader reader{shape}; const auto dimension = reader.next();) {
    if (std::ssize(extents) == Shape::max_rank) {
      fail(error(codes::limit_exceeded, "the input ", in_quotes(input), " has more than ",
                 Shape::max_rank, " axes"));
    }
    const auto size = find_field(dimension->bytes(), 1);
    const std::string_view symbol = bytes_in(dimension->bytes(), 2);
    if (size && size->integer() >= 0) {
      extents.push_back({.size = size->integer()});
    } else if (symbol.empty() || symbol == "?" || symbol == "None") {
      extents.push_back({.symbol = text(input, ':', extents.size())});
    } else {
      extents.push_back({.symbol = text(symbol)});
    }
  }
  return extents;
}

FileInput read_input(std::string_view value_info) {
  FileInput input{.name = text(bytes_in(value_info, 1))};
  const std::string_view tensor_type = bytes_in(bytes_in(value_info, 2), 1);
  if (const auto element = find_field(tensor_type, 1)) {
    input.data_type = element->integer();
  }
  if (const auto shape = find_field(tensor_type, 2)) {
    input.extents = read_extents(shape->bytes(), input.name);
  }
  return input;
}

void read_body(std::string_view message, ExternalData& external, FileGraph& graph) {
  for (MessageReader reader{message}; const auto field = reader.next();) {
    switch (field->number) {
      case 1:  // node
        graph.nodes.push_back(read_node(field->bytes(), external));
        break;
      case 5: {  // initializer
        const StoredTensor tensor = read_tensor(field->bytes(), external);
        graph.initializers.insert_or_assign(tensor.name, tensor);
        break;
      }
      case 11:  // input
        graph.inputs.push_back(read_input(field->bytes()));
        break;
      case 12:  // output
        graph.outputs.emplace_back(bytes_in(field->bytes(), 1));
        break;
      case 15:  // sparse_initializer
        fail(error(codes::unsupported_type, "sparse initializers are not supported")
                 .with_fix("save the model with dense weights"));
      default:
        break;
    }
    if (std::cmp_greater(graph.nodes.size() + graph.initializers.size() + graph.inputs.size(),
                         max_nodes)) {
      fail(too_many_nodes());
    }
  }
}

/// The format demands dependency order, but converters to float16 append their casts at the end,
/// and runtimes allow it. Nodes on a cycle come out in some order, and lowering reports them.
std::vector<FileNode> in_dependency_order(std::vector<FileNode> nodes) {
  std::map<std::string, std::size_t> makers;
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    for (const std::string& output : nodes[id].outputs) {
      makers.emplace(output, id);
    }
  }
  makers.erase("");
  struct Visit {
    std::size_t node;
    std::size_t inputs_seen = 0;
  };
  std::vector<FileNode> ordered;
  std::vector<bool> is_met(nodes.size());
  std::vector<Visit> path;
  const auto meet = [&](std::size_t id) {
    if (!is_met[id]) {
      is_met[id] = true;
      path.push_back({id});
    }
  };
  for (std::size_t root = 0; root < nodes.size(); ++root) {
    for (meet(root); !path.empty();) {
      FileNode& node = nodes[path.back().node];
      if (path.back().inputs_seen == node.inputs.size()) {
        ordered.push_back(std::move(node));
        path.pop_back();
      } else if (const auto maker = makers.find(node.inputs[path.back().inputs_seen++]);
                 maker != makers.end()) {
        meet(maker->second);
      }
    }
  }
  return ordered;
}

}  // namespace

FileGraph read_graph(std::string_view bytes, ExternalData& external) {
  FileGraph graph;
  bool has_body = false;
  bool has_imports = false;
  for (MessageReader reader{bytes}; const auto field = reader.next();) {
    switch (field->number) {
      case 7:  // graph
        read_body(field->bytes(), external, graph);
        has_body = true;
        break;
      case 8:  // opset_import
        has_imports = true;
        if (const auto version = find_field(field->bytes(), 2);
            version && is_standard(bytes_in(field->bytes(), 1))) {
          graph.opset = version->integer();
        }
        break;
      case 25:  // functions
        graph.has_functions = true;
        break;
      default:
        break;
    }
  }
  // A file that is cut between two fields is still a sound message.
  if (!has_body || !has_imports) {
    fail(cut_short("the ONNX file"));
  }
  std::erase_if(graph.inputs,
                [&](const FileInput& input) { return graph.initializers.contains(input.name); });
  graph.nodes = in_dependency_order(std::move(graph.nodes));
  return graph;
}

}  // namespace ulpscope::onnx
