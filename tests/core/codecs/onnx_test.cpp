// What the library does not show: scopes, the origins of lowered nodes, and memory safety. The
// operators' values are tested in tests/api.

#include <algorithm>

#include "codecs/files.hpp"
#include "codecs/tensors/writer.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

using namespace std::string_view_literals;
using Texts = std::vector<std::string>;

std::string varint(std::size_t value) {
  return value < 128 ? std::string{static_cast<char>(value)}
                     : static_cast<char>(value | 128) + varint(value >> 7);
}

std::string number(std::size_t field, std::size_t value) {
  return varint(field << 3) + varint(value);
}

std::string sized(std::size_t field, std::string_view bytes) {
  return text(varint((field << 3) | 2), varint(bytes.size()), bytes);
}

std::string node(std::string_view op_type, const Texts& inputs, std::string_view output,
                 std::string_view more = "") {
  std::string fields = text(sized(2, output), sized(4, op_type), more);
  for (const std::string& input : inputs) {
    fields += sized(1, input);
  }
  return sized(1, fields);
}

/// y = Reshape(Identity(LayerNormalization(x, w)), Shape(x)), for x of the shape [2].
std::string sample_model() {
  const std::string type = sized(1, number(1, 1) + sized(2, sized(1, number(1, 2))));
  const std::string weight =
      number(1, 2) + number(2, 1) + sized(8, "block.norm.w") + sized(9, "\0\0\x80?\0\0\0@"sv);
  const std::string scopes =
      sized(1, "pkg.torch.onnx.name_scopes") + sized(2, "['', 'block', 'block.out', 'clone']");
  const std::string graph =
      node("LayerNormalization", {"x", "block.norm.w"}, "n", sized(3, "/block/norm/Norm")) +
      node("Identity", {"n"}, "i", sized(9, scopes)) + node("Shape", {"x"}, "s") +
      node("Reshape", {"i", "s"}, "y") + sized(5, weight) +
      sized(11, sized(1, "x") + sized(2, type)) + sized(12, sized(1, "y"));
  return number(1, 10) + sized(7, graph) + sized(8, number(2, 17));
}

/// The file with each byte in turn changed in a few ways, and cut short at each length.
Texts damaged_copies(const std::string& file) {
  Texts copies;
  for (std::size_t place = 0; place < file.size(); ++place) {
    copies.push_back(file.substr(0, place));
    for (const char change : {'\x01', '\x08', '\xff'}) {
      copies.push_back(file);
      copies.back()[place] = static_cast<char>(file[place] ^ change);
    }
  }
  return copies;
}

}  // namespace

TEST_CASE("ONNX scopes come from names, from PyTorch's metadata, and from parameter names") {
  const auto source = read_model(sample_model());
  Texts scopes;
  for (const Origin& origin : *source->model().origins) {
    scopes.push_back(origin.scope);
  }
  CHECK(scopes == Texts{"", "block/norm", "block/norm", "block/out", "", ""});
}

TEST_CASE("epsilon belongs to its ONNX node, a copy has a node, and folded shapes have none") {
  const auto source = read_model(sample_model());
  const Program& program = *source->model().program.value();
  Texts owners;
  Texts owners_of_epsilon;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    owners.push_back(name_text(program.origin_of(id).name));
    if (program.nodes[id].kind == "const" &&
        shown(program.weights_of(id).at("value").value) == "0.00001") {
      owners_of_epsilon.push_back(owners.back());
    }
  }
  owners.erase(std::ranges::unique(owners).begin(), owners.end());
  CHECK(owners == Texts{"x", "block.norm.w", "/block/norm/Norm", "i", "y"});
  CHECK(owners_of_epsilon == Texts{"/block/norm/Norm"});
}

TEST_CASE("a damaged ONNX model is lowered or explained") {
  for (const std::string& copy : damaged_copies(sample_model())) {
    const auto source = read_model(copy);
    CHECK((source->model().program || !source->model().diagnostics.empty()));
  }
}

TEST_CASE("a damaged file of tensors is read or explained, and an .npz is never misread") {
  const Tensor values = float32s({2, 1}, {1, -2});
  for (const std::string_view format : {"npz", "safetensors", "json"}) {
    for (const std::string& copy : damaged_copies(write_tensors({{"x", values}}, format))) {
      const Outcome<TensorFile> contents = read_tensors({"inputs", copy});
      if (!contents) {
        CHECK(contents.error().at(0).file == "inputs");
      } else if (format == "npz" && !contents->tensors.empty()) {
        CHECK(std::get<Tensor>(contents->tensors[0].content) == values);
      }
    }
  }
}

}  // namespace ulpscope::testing
