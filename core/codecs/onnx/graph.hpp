#pragma once

// An ONNX file as it stands, before any operator is understood. Each `other_fields` holds, in wire
// format, the rest of a message, which only a writer needs.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/model.hpp"
#include "codecs/onnx/tensor.hpp"

namespace ulpscope::onnx {

struct FileGraph;

struct FileAttribute {
  /// As `AttributeProto.AttributeType` numbers them. The earliest files leave it out.
  enum Type : std::uint8_t {
    unstated = 0,
    real = 1,
    integer = 2,
    string,
    tensor,
    graph,
    reals,
    integers,
    strings
  };

  Index type = unstated;
  /// The one integer, or all of a list.
  Indices whole_numbers;
  /// The same for float32 words.
  std::string float_words;
  std::string characters;
  std::vector<std::string> texts;
  std::optional<StoredTensor> value;
  std::shared_ptr<const FileGraph> body;
  /// In a function: the function's attribute whose value this one takes.
  std::string reference;
  /// Whether the node has another of this name.
  bool is_repeated = false;
  std::string other_fields;
};

using FileAttributes = std::map<std::string, FileAttribute, std::less<>>;

struct FileNode {
  /// Among the nodes of its graph or function, as the file lists them.
  std::size_t position = 0;
  std::string name;
  /// With its domain in front, unless that is the standard one.
  std::string op_type;
  std::string overload;
  std::string scope;
  Provenance provenance;
  /// An optional one that is left out has the empty name.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  FileAttributes attributes;
  std::string other_fields;
};

/// An input or an output, as a graph declares it.
struct FileValue {
  std::string name;
  /// It is 0 for a sequence, a map or anything else that is no tensor.
  Index data_type = 0;
  std::optional<std::vector<Extent>> extents;
};

struct FileGraph {
  /// Each after those that it reads, and otherwise in the order of the file.
  std::vector<FileNode> nodes;
  std::map<std::string, StoredTensor> initializers;
  /// Without those that are initializers too.
  std::vector<FileValue> inputs;
  std::vector<FileValue> outputs;
  /// All but the nodes and the initializers.
  std::string other_fields;
};

struct FileFunction {
  /// Among the model's functions.
  std::size_t position = 0;
  /// Of the standard domain, or 0 if it imports none.
  Index opset = 0;
  FileAttributes defaults;
  FileGraph body;
};

struct FileModel {
  Index opset = 0;
  FileGraph graph;
  /// By `op_type` and `overload`, as a node has them.
  std::map<std::pair<std::string, std::string>, FileFunction> functions;
  /// All but the graph and the functions.
  std::string other_fields;
};

/// Whether an attribute is a note that a tool left for itself, which ONNX lets any node have.
inline bool is_internal(std::string_view attribute) { return attribute.starts_with("__"); }

/// It calls `fail` on a damaged file. The result does not refer to the bytes.
FileModel read_graph(std::string_view bytes, ExternalData& external);

}  // namespace ulpscope::onnx
