#pragma once

// An ONNX file as it stands, before any operator is understood.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/model.hpp"
#include "codecs/onnx/tensor.hpp"

namespace ulpscope::onnx {

struct FileAttribute {
  /// As `AttributeProto.AttributeType` numbers them. The earliest files leave it out.
  enum Type : std::uint8_t {
    unstated = 0,
    real = 1,
    integer = 2,
    string,
    tensor,
    reals = 6,
    integers
  };

  Index type = unstated;
  /// The one integer, or all of a list.
  Indices whole_numbers;
  /// The same for float32 words.
  std::string float_words;
  std::string characters;
  std::optional<StoredTensor> value;
  /// Whether the node has another of this name.
  bool is_repeated = false;
};

struct FileNode {
  std::string name;
  /// With its domain in front, unless that is the standard one.
  std::string op_type;
  std::string scope;
  /// An optional one that is left out has the empty name.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, FileAttribute, std::less<>> attributes;
};

struct FileInput {
  std::string name;
  /// It is 0 for a sequence, a map or anything else that is no tensor.
  Index data_type = 0;
  std::optional<std::vector<Extent>> extents;
};

struct FileGraph {
  Index opset = 0;
  /// Each after those that it reads, and otherwise in the order of the file.
  std::vector<FileNode> nodes;
  std::map<std::string, StoredTensor> initializers;
  /// Without those that are initializers too.
  std::vector<FileInput> inputs;
  std::vector<std::string> outputs;
  bool has_functions = false;
};

/// Whether an attribute is a note that a tool left for itself, which ONNX lets any node have.
inline bool is_internal(std::string_view attribute) { return attribute.starts_with("__"); }

/// The key of a node's metadata under which PyTorch lists the enclosing modules.
inline constexpr std::string_view scopes_key = "pkg.torch.onnx.name_scopes";

/// It calls `fail` on a damaged file. The result does not refer to the bytes.
FileGraph read_graph(std::string_view bytes, ExternalData& external);

}  // namespace ulpscope::onnx
