#include "codecs/onnx/stripping.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "codecs/onnx/graph.hpp"
#include "codecs/onnx/protobuf.hpp"

// Field numbers are those of onnx.proto. A field that is not named here is left out.

namespace ulpscope::onnx {
namespace {

using Names = std::set<std::string, std::less<>>;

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

/// From which of its inputs on a node may read floats to settle a shape, or whether it is valid.
std::size_t first_setting(const FileNode& node) {
  const auto to = node.attributes.find("to");
  const bool makes_indices =
      to != node.attributes.end() &&
      (to->second.whole_numbers == Indices{6} || to->second.whole_numbers == Indices{7});
  if (makes_indices || node.op_type == "Range") {
    return 0;
  }
  return node.op_type == "Resize" || node.op_type == "Dropout" ? 1 : node.inputs.size();
}

/// The tensors on whose values an output or a shape may depend.
Names influential_tensors(const FileGraph& graph) {
  Names names{std::from_range, graph.outputs};
  for (const FileNode& node : graph.nodes | std::views::reverse) {
    const bool is_influential =
        node.op_type != "Shape" &&
        std::ranges::any_of(node.outputs, [&](auto& name) { return names.contains(name); });
    names.insert_range(node.inputs | std::views::drop(is_influential ? 0 : first_setting(node)));
    names.erase("");
  }
  return names;
}

class Stripper {
 public:
  Stripper(std::string_view bytes, std::span<const File> files)
      : files_{files}, data_(files.size()) {
    ExternalData external{files};
    const FileGraph graph = read_graph(bytes, external);
    influential_ = influential_tensors(graph);
    unused_.insert_range(graph.initializers | std::views::keys);
    const auto use = [&](const std::string& name) { unused_.erase(name); };
    std::ranges::for_each(graph.outputs, use);
    for (const FileNode& node : graph.nodes) {
      std::ranges::for_each(node.inputs, use);
    }
  }

  StrippedModel model(std::string_view message) && {
    std::string kept = only(message, {1});  // ir_version
    for_each(message, 7, [&](auto body) { append_bytes(kept, 7, graph(body)); });
    for_each(message, 8, [&](auto opset) { append_bytes(kept, 8, only(opset, {1, 2})); });
    // A function is never run, but that there is one decides the advice.
    for_each(message, 25, [&](auto function) { append_bytes(kept, 25, only(function, {1, 10})); });
    return {std::move(kept), std::move(data_)};
  }

 private:
  std::string graph(std::string_view message) {
    std::string kept;
    for_each(message, 1, [&](auto each) { append_bytes(kept, 1, node(each)); });
    // ONNX's own tools want a name.
    append_bytes(kept, 2, "graph");
    for_each(message, 5, [&](auto initializer) {
      if (const std::string_view name = bytes_in(initializer, 8); !unused_.contains(name)) {
        append_bytes(kept, 5, tensor(initializer, name) + only(initializer, {8}));
      }
    });
    for (const std::uint64_t number : {11, 12}) {  // input, output
      for_each(message, number, [&](auto value_info) {
        if (!unused_.contains(bytes_in(value_info, 1))) {
          append_bytes(kept, number, strip_value_info(value_info));
        }
      });
    }
    return kept;
  }

  std::string node(std::string_view message) {
    std::string kept = only(message, {1, 2, 3, 4, 7});  // input, output, name, op_type, domain
    for_each(message, 5, [&](auto each) {
      if (!is_internal(bytes_in(each, 1))) {
        append_bytes(kept, 5, attribute(each, bytes_in(message, 2)));
      }
    });
    for_each(message, 9, [&](auto metadata) {
      if (bytes_in(metadata, 1) == scopes_key) {
        append_bytes(kept, 9, only(metadata, {1, 2}));
      }
    });
    return kept;
  }

  std::string attribute(std::string_view message, std::string_view output) {
    std::string kept = only(message, {1, 2, 3, 4, 7, 8, 20});  // name, f, i, s, floats, ints, type
    for_each(message, 5, [&](auto value) { append_bytes(kept, 5, tensor(value, output)); });
    return kept;
  }

  /// Without its name. A weight that reaches no output becomes zeros, so that the nodes which read
  /// it can stay.
  std::string tensor(std::string_view message, std::string_view name) {
    std::string kept = only(message, {1, 2});  // dims, data_type
    ExternalData external{files_};
    const StoredTensor stored = read_tensor(message, external);
    const bool is_zeroed =
        stored.value && !influential_.contains(name) && !may_be_indices(*stored.value);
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
  Names influential_;
  /// The initializers that nothing reads.
  Names unused_;
};

}  // namespace

StrippedModel strip(std::string_view bytes, std::span<const File> data) {
  return Stripper{bytes, data}.model(bytes);
}

std::string strip_tensor(std::string_view message) {
  return only(message, {1, 2, 4, 5, 7, 8, 9, 10, 11});
}

}  // namespace ulpscope::onnx
