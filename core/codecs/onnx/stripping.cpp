#include "codecs/onnx/stripping.hpp"

#include <algorithm>
#include <ranges>

#include "codecs/onnx/folded_activations.hpp"
#include "codecs/onnx/influence.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "codecs/onnx/provenance.hpp"

// Field numbers are those of onnx.proto. A field that is not named here is left out.

namespace ulpscope::onnx {
namespace {

std::string only(std::string_view message, std::initializer_list<std::uint64_t> numbers) {
  std::string kept;
  for (MessageReader reader{message}; const auto field = reader.next();) {
    if (std::ranges::contains(numbers, field->number)) {
      append_field(kept, *field);
    }
  }
  return kept;
}

/// Calls `visit` with the content of each field of this number.
template <class Visit>
void for_each(std::string_view message, std::uint64_t number, Visit visit) {
  for (MessageReader reader{message}; const auto field = reader.next();) {
    if (field->number == number) {
      visit(field->bytes());
    }
  }
}

/// A name, and the type and dimensions of a tensor.
std::string strip_value_info(std::string_view message) {
  const std::string_view tensor_type = bytes_in(bytes_in(message, 2), 1);
  std::string kept = only(tensor_type, {1});
  if (const auto shape = find_field(tensor_type, 2)) {
    std::string dimensions;
    for_each(shape->bytes(), 1,
             [&](auto dimension) { append_bytes(dimensions, 1, only(dimension, {1, 2})); });
    append_bytes(kept, 2, dimensions);
  }
  std::string type;
  append_bytes(type, 1, kept);
  std::string value_info = only(message, {1});
  append_bytes(value_info, 2, type);
  return value_info;
}

/// A graph's nodes as the file lists them.
std::vector<const FileNode*> in_file_order(const FileGraph& graph) {
  std::vector<const FileNode*> nodes(graph.nodes.size());
  for (const FileNode& node : graph.nodes) {
    nodes[node.position] = &node;
  }
  return nodes;
}

FileModel read_model(std::string_view bytes, std::span<const File> files) {
  ExternalData external{files};
  return read_graph(bytes, external);
}

/// Goes through each message beside what was read of it.
class Stripper {
 public:
  Stripper(std::string_view bytes, std::span<const File> files)
      : files_{files},
        data_(files.size()),
        model_{read_model(bytes, files)},
        influence_{influence_in(model_)} {}

  StrippedModel model(std::string_view message) && {
    std::string kept = only(message, {1});  // ir_version
    if (has_folding_producer(message)) {
      // The reference depends on it.
      kept += only(message, {2});  // producer_name
    }
    append_bytes(kept, 7, graph(bytes_in(message, 7), model_.graph));
    for_each(message, 8, [&](auto opset) { append_bytes(kept, 8, only(opset, {1, 2})); });
    std::vector<std::string_view> functions;
    for_each(message, 25, [&](auto each) { functions.push_back(each); });
    for (const FileFunction& read : model_.functions | std::views::values) {
      if (influence_.called.contains(&read)) {
        append_bytes(kept, 25, function(functions[read.position], read));
      }
    }
    return {std::move(kept), std::move(data_)};
  }

 private:
  std::string graph(std::string_view message, const FileGraph& read) {
    const auto is_unused = [&](std::string_view name) {
      const auto stored = read.initializers.find(text(name));
      return stored != read.initializers.end() && !influence_.read.contains(&stored->second);
    };
    std::string kept = nodes(message, 1, read);
    // ONNX's own tools want a name.
    append_bytes(kept, 2, "graph");
    for_each(message, 5, [&](auto initializer) {
      if (const std::string_view name = bytes_in(initializer, 8); !is_unused(name)) {
        const bool matters = influence_.initializers.contains(&read.initializers.at(text(name)));
        append_bytes(kept, 5, tensor(initializer, matters) + only(initializer, {8}));
      }
    });
    for (const std::uint64_t number : {11, 12}) {  // input, output
      for_each(message, number, [&](auto value_info) {
        if (!is_unused(bytes_in(value_info, 1))) {
          append_bytes(kept, number, strip_value_info(value_info));
        }
      });
    }
    return kept;
  }

  std::string function(std::string_view message, const FileFunction& read) {
    // name, input, output, attribute, domain, overload
    std::string kept = only(message, {1, 4, 5, 6, 10, 13}) + nodes(message, 7, read.body);
    for_each(message, 9, [&](auto opset) { append_bytes(kept, 9, only(opset, {1, 2})); });
    return kept + attributes(message, 11, read.defaults);
  }

  std::string nodes(std::string_view message, std::uint64_t number, const FileGraph& read) {
    const std::vector<const FileNode*> in_order = in_file_order(read);
    std::string kept;
    auto next = in_order.begin();
    for_each(message, number, [&](auto each) { append_bytes(kept, number, node(each, **next++)); });
    return kept;
  }

  std::string node(std::string_view message, const FileNode& read) {
    // input, output, name, op_type, domain, overload
    std::string kept = only(message, {1, 2, 3, 4, 7, 8}) + attributes(message, 5, read.attributes);
    for_each(message, 9, [&](auto metadata) {
      if (bytes_in(metadata, 1) == scopes_key) {
        append_bytes(kept, 9, only(metadata, {1, 2}));
      }
    });
    return kept;
  }

  /// Of several with one name only the last was read, and the others keep just that name.
  std::string attributes(std::string_view message, std::uint64_t number,
                         const FileAttributes& read) {
    std::map<std::string_view, const char*> last_by_name;
    for_each(message, number, [&](auto each) { last_by_name[bytes_in(each, 1)] = each.data(); });
    std::string kept;
    for_each(message, number, [&](auto each) {
      if (const auto found = read.find(bytes_in(each, 1)); found != read.end()) {
        const bool is_last = last_by_name[found->first] == each.data();
        append_bytes(kept, number, is_last ? attribute(each, found->second) : only(each, {1}));
      }
    });
    return kept;
  }

  std::string attribute(std::string_view message, const FileAttribute& read) {
    // name, f, i, s, floats, ints, strings, type, ref_attr_name
    std::string kept = only(message, {1, 2, 3, 4, 7, 8, 9, 20, 21});
    if (read.value) {
      append_bytes(kept, 5, tensor(bytes_in(message, 5), influence_.attributes.contains(&read)));
    }
    if (read.body) {
      append_bytes(kept, 6, graph(bytes_in(message, 6), *read.body));
    }
    return kept;
  }

  /// Without its name. A weight that reaches no output becomes zeros, so that the nodes which read
  /// it can stay.
  std::string tensor(std::string_view message, bool matters) {
    std::string kept = only(message, {1, 2});  // dims, data_type
    ExternalData external{files_};
    const StoredTensor stored = read_tensor(message, external);
    const bool is_zeroed = stored.value && !matters && !may_be_indices(*stored.value);
    if (is_zeroed && external.parts_read().empty()) {
      append_bytes(kept, 9, std::string(byte_size(stored.value->type()), '\0'));
      return kept;
    }
    for (const auto& [file, offset, length] : external.parts_read()) {
      data_[file].resize(std::max(data_[file].size(), offset + length));
      if (!is_zeroed) {
        data_[file].replace(offset, length, files_[file].bytes, offset, length);
      }
    }
    for_each(message, 13, [&](auto entry) { append_external_entry(kept, entry); });
    return kept + only(message, {4, 5, 7, 9, 10, 11, 14});  // The data, and data_location.
  }

  static bool may_be_indices(const Tensor& value) {
    const ElementType& type = value.element_type();
    return type.is_bool() || (type.is_integer() && type.width() >= 32);
  }

  /// A path that leaves the model's folder is never read, and would tell where the file lay.
  static void append_external_entry(std::string& tensor, std::string_view entry) {
    const std::string_view key = bytes_in(entry, 1);
    const std::string_view value = bytes_in(entry, 2);
    if (key == "location" || key == "offset" || key == "length") {
      std::string kept = only(entry, {1});
      append_bytes(kept, 2, leaves_folder(text(value)) ? base_name(value) : value);
      append_bytes(tensor, 13, kept);
    }
  }

  std::span<const File> files_;
  std::vector<std::string> data_;
  FileModel model_;
  Influence influence_;
};

}  // namespace

StrippedModel strip(std::string_view bytes, std::span<const File> data) {
  return Stripper{bytes, data}.model(bytes);
}

std::string strip_tensor(std::string_view message) {
  return only(message, {1, 2, 4, 5, 7, 8, 9, 10, 11});
}

}  // namespace ulpscope::onnx
