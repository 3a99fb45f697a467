#include "codecs/onnx/graph.hpp"

#include <algorithm>

#include "codecs/onnx/node_order.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "codecs/onnx/provenance.hpp"
#include "codecs/tensors/binary.hpp"
#include "graph/limits.hpp"

// Field numbers are those of onnx.proto, whose names for them stand beside each case.

namespace ulpscope::onnx {
namespace {

bool is_standard(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

std::string with_domain(std::string_view domain, std::string_view name) {
  return is_standard(domain) ? text(name) : text(domain, '.', name);
}

void read_import(std::string_view message, Index& opset) {
  if (const auto version = find_field(message, 2); version && is_standard(bytes_in(message, 1))) {
    opset = version->integer();
  }
}

/// An open extent with no name is called after its input and axis. Some exporters write -1 for it.
std::vector<Extent> read_extents(std::string_view shape, const std::string& input) {
  std::vector<Extent> extents;
  for (MessageReader reader{shape}; const auto dimension = reader.next();) {
    if (std::ssize(extents) == Shape::max_rank) {
      fail(error(codes::limit_exceeded, "the tensor ", in_quotes(input), " has more than ",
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

FileValue read_value(std::string_view value_info) {
  FileValue input{.name = text(bytes_in(value_info, 1))};
  const std::string_view tensor_type = bytes_in(bytes_in(value_info, 2), 1);
  if (const auto element = find_field(tensor_type, 1)) {
    input.data_type = element->integer();
  }
  if (const auto shape = find_field(tensor_type, 2)) {
    input.extents = read_extents(shape->bytes(), input.name);
  }
  return input;
}

class GraphReader {
 public:
  explicit GraphReader(ExternalData& external) : external_{external} {}

  FileModel read_model(std::string_view message) {
    FileModel model;
    Names read_inside;
    bool has_graph = false;
    bool has_imports = false;
    std::size_t function_count = 0;
    for (MessageReader reader{message}; const auto field = reader.next();) {
      switch (field->number) {
        case 7:  // graph
          if (std::exchange(has_graph, true)) {
            fail(error(codes::damaged_file, "the ONNX file holds two graphs"));
          }
          model.graph = read_body(field->bytes(), read_inside);
          break;
        case 8:  // opset_import
          has_imports = true;
          read_import(field->bytes(), model.opset);
          append_field(model.other_fields, *field);
          break;
        case 25:  // functions
          read_function(field->bytes(), function_count++, model);
          break;
        default:
          append_field(model.other_fields, *field);
          break;
      }
    }
    // A file that is cut between two fields is still a sound message.
    if (!has_graph || !has_imports) {
      fail(cut_short("the ONNX file"));
    }
    return model;
  }

 private:
  /// Adds what the graph reads from those around it to `captures`.
  FileGraph read_body(std::string_view message, Names& captures) {
    if (++depth_ > max_graph_depth) {
      fail(nests_too_deep());
    }
    FileGraph graph;
    std::vector<Names> read_inside;
    for (MessageReader reader{message}; const auto field = reader.next();) {
      if (field->number != 1 && field->number != 5) {
        append_field(graph.other_fields, *field);
      }
      switch (field->number) {
        case 1:  // node
          graph.nodes.push_back(read_node(field->bytes(), read_inside.emplace_back()));
          break;
        case 5: {  // initializer
          count_entry();
          const StoredTensor tensor = read_tensor(field->bytes(), external_);
          graph.initializers.insert_or_assign(tensor.name, tensor);
          break;
        }
        case 11:  // input
          count_entry();
          graph.inputs.push_back(read_value(field->bytes()));
          break;
        case 12:  // output
          graph.outputs.push_back(read_value(field->bytes()));
          break;
        case 15:  // sparse_initializer
          fail(error(codes::unsupported_type, "sparse initializers are not supported")
                   .with_fix("save the model with dense weights"));
        default:
          break;
      }
    }
    std::erase_if(graph.inputs,
                  [&](const FileValue& input) { return graph.initializers.contains(input.name); });
    sort_nodes(graph, read_inside);
    if (--depth_ > 0) {
      captures.merge(names_from_outside(graph, std::move(read_inside)));
    }
    return graph;
  }

  void read_function(std::string_view message, std::size_t position, FileModel& model) {
    count_entry();
    FileFunction function{.position = position};
    std::vector<Names> read_inside;
    Names ignored;
    // As in a model's graph, a subgraph here is the second level.
    ++depth_;
    for (MessageReader reader{message}; const auto field = reader.next();) {
      switch (field->number) {
        case 4:  // input
          function.body.inputs.push_back({text(field->bytes())});
          break;
        case 5:  // output
          function.body.outputs.push_back({text(field->bytes())});
          break;
        case 7:  // node
          function.body.nodes.push_back(read_node(field->bytes(), read_inside.emplace_back()));
          break;
        case 9:  // opset_import
          read_import(field->bytes(), function.opset);
          break;
        case 11:  // attribute_proto
          read_attribute(field->bytes(), function.defaults, ignored);
          break;
        default:
          break;
      }
    }
    --depth_;
    sort_nodes(function.body, read_inside);
    // domain, name, overload
    const std::string op_type = with_domain(bytes_in(message, 10), bytes_in(message, 1));
    const std::pair key{op_type, text(bytes_in(message, 13))};
    if (!model.functions.emplace(key, std::move(function)).second) {
      fail(error(codes::invalid_id, "the function ", in_quotes(op_type), " is defined twice"));
    }
  }

  FileNode read_node(std::string_view message, Names& read_inside) {
    count_entry();
    FileNode node;
    NodeNotes notes;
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
          read_attribute(field->bytes(), node.attributes, read_inside);
          break;
        case 6:  // doc_string
          notes.doc_string = field->bytes();
          append_field(node.other_fields, *field);
          break;
        case 7:  // domain
          domain = field->bytes();
          break;
        case 8:  // overload
          node.overload = field->bytes();
          break;
        case 9:  // metadata_props
          if (const std::string_view key = bytes_in(field->bytes(), 1); key == scopes_key) {
            notes.scopes = bytes_in(field->bytes(), 2);
          } else if (key == stack_trace_key) {
            notes.stack_trace = bytes_in(field->bytes(), 2);
          }
          [[fallthrough]];
        default:
          append_field(node.other_fields, *field);
          break;
      }
    }
    node.op_type = with_domain(domain, node.op_type);
    notes.name = node.name;
    node.scope = scope_of(notes);
    node.provenance = provenance_of(notes);
    return node;
  }

  void read_attribute(std::string_view message, FileAttributes& attributes, Names& captures) {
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
          attribute.value = read_tensor(field->bytes(), external_);
          break;
        case 6:  // g
          count_entry();
          attribute.body = std::make_shared<const FileGraph>(read_body(field->bytes(), captures));
          break;
        case 9:  // strings
          attribute.texts.emplace_back(field->bytes());
          break;
        case 20:  // type
          attribute.type = field->integer();
          break;
        case 21:  // ref_attr_name
          attribute.reference = field->bytes();
          break;
        default:
          append_field(attribute.other_fields, *field);
          break;
      }
    }
    if (!is_internal(name)) {
      attribute.is_repeated = attributes.contains(name);
      attributes.insert_or_assign(std::move(name), std::move(attribute));
    }
  }

  void count_entry() {
    if (++entry_count_ > max_nodes) {
      fail(too_many_nodes());
    }
  }

  ExternalData& external_;
  int depth_ = 0;
  Index entry_count_ = 0;
};

}  // namespace

FileModel read_graph(std::string_view bytes, ExternalData& external) {
  return GraphReader{external}.read_model(bytes);
}

}  // namespace ulpscope::onnx
