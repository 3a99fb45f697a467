#include "codecs/artifact/writer.hpp"

#include <functional>

#include "codecs/artifact/arithmetic.hpp"
#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/node_attributes.hpp"
#include "codecs/artifact/origins.hpp"
#include "codecs/artifact/places.hpp"
#include "codecs/artifact/tensors.hpp"
#include "codecs/artifact/weights.hpp"
#include "codecs/json/writer.hpp"
#include "engine/node_rules.hpp"
#include "graph/dataflow.hpp"
#include "tensor/views.hpp"

namespace ulpscope::artifact {
namespace {

std::string write_region(const Program& region);

class NodeWriter {
 public:
  explicit NodeWriter(const Program& program, bool writes_origins = false)
      : program_{program}, writes_origins_{writes_origins} {
    for (NodeId id = 0; id < program.nodes.size(); ++id) {
      write_node(id);
      ids_.push_back(lines_.size() - 1);
    }
  }

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

  /// The ids in the file of these nodes.
  [[nodiscard]] NodeIds written(const NodeIds& ids) const { return renumbered(ids, ids_); }

 private:
  void write_node(NodeId id) {
    Node node = program_.nodes[id];
    const Weights& weights = program_.weights_of(id);
    if (node.kind == "const" && !weights.empty()) {
      write_constant(node, weights.at("value").value);
      return;
    }
    if (node.kind == "linear") {
      node.attributes.set("in_dim", program_.nodes[node.parents[0]].type.shape.back());
      node.attributes.set("out_dim", node.type.shape.back());
    }
    if (is_saved_as_call(node)) {
      Signature signature = operand_types(program_, node);
      signature.push_back(node.type);
      node.attributes.set("signature", std::move(signature));
    }
    node.parents = written(node.parents);
    ObjectWriter writer = begin_node(std::move(node));
    for (const WeightSpec& spec : weight_specs(program_, id)) {
      if (const auto weight = weights.find(spec.name); weight != weights.end()) {
        write_weight(writer, spec, weight->second.value);
      }
    }
    lines_.push_back(writer.finish());
  }

  /// What only repeats is written once, and broadcast.
  void write_constant(const Node& node, const Tensor& value) {
    Tensor stored = value.element_count() == 0 ? value : without_repeats(value);
    if (stored.element_count() == 1 && value.element_count() > 1) {
      stored = reshape(stored, {});
    }
    ObjectWriter writer = begin_node({"const", {}, stored.type(), {}, node.origin, node.frame});
    lines_.push_back(writer.add("bits", write_words(stored)).finish());
    if (stored.shape() != value.shape()) {
      const Attributes shapes{{"from_shape", stored.shape().extents()},
                              {"to_shape", value.shape().extents()}};
      lines_.push_back(
          begin_node(
              {"broadcast_to", {lines_.size() - 1}, node.type, shapes, node.origin, node.frame})
              .finish());
    }
  }

  /// All but the weights. The parents are ids in the file.
  ObjectWriter begin_node(Node node) {
    shift_seed(node, -place_);
    place_ += places_taken(node);

    ObjectWriter writer;
    writer.add("id", text(lines_.size()));
    if (writes_origins_) {
      writer.add("origin", write_origin((*program_.origins)[node.origin], node.frame != nullptr));
    }
    const bool is_extension = is_saved_as_call(node);
    if (is_extension) {
      writer.add_string("kind", "custom").add_string("primitive", "call");
      const bool is_planned = node.arithmetic != ArithmeticSettings{};
      writer.add_string("name", is_planned ? planned_call : node.kind);
      if (is_planned) {
        writer.add_string("operator", node.kind)
            .add("arithmetic", write_arithmetic(node.arithmetic));
      }
    } else if (node.kind == "cast" || node.kind == "call") {
      writer.add_string("kind", "custom").add_string("primitive", node.kind);
    } else {
      writer.add_string("kind", node.kind);
    }
    writer.add("parents", text(node.parents));
    writer.add("shape", text(node.type.shape));
    writer.add("dtype", write_dtype(node.type.element));
    if (const std::string& label = (*program_.origins)[node.origin].label; !label.empty()) {
      writer.add_string("debug_target", label);
    }
    if (is_extension) {
      write_signature(writer, node.attributes.get<Signature>("signature"));
    }
    write_attributes(writer, node, write_region);
    return writer;
  }

  const Program& program_;
  bool writes_origins_;
  std::vector<std::string> lines_;
  NodeIds ids_;
  Index place_ = 0;
};

/// An artifact of its own, on one line.
std::string write_region(const Program& region) {
  const NodeWriter nodes{region};
  return ObjectWriter{}
      .add_string("format", "torchlean.ir.v2")
      .add("input_ids", text(nodes.written(region.inputs)))
      .add("output_ids", text(nodes.written(region.outputs)))
      .add("nodes", json_array(nodes.lines(), std::identity{}))
      .finish();
}

}  // namespace

std::string write(const CheckedProgram& program, std::optional<std::span<const Tensor>> arguments,
                  std::optional<std::string_view> note) {
  const NodeWriter nodes{*program, note.has_value()};
  std::string file = "{\n  \"format\": \"torchlean.ir.v2\"";
  const auto add = [&](std::string_view key, std::string_view json) {
    file.append(",\n  ").append(json_string(key)).append(": ").append(json);
  };
  if (note) {
    add("note", json_string(*note));
    add("origins", json_string(origins_format));
  }
  add("input_ids", text(nodes.written(program->inputs)));
  add("output_ids", text(nodes.written(program->outputs)));
  add("nodes", json_array_in_lines(nodes.lines(), std::identity{}));
  if (arguments) {
    add("arguments", json_array_in_lines(*arguments, write_tensor));
  }
  return file.append("\n}\n");
}

}  // namespace ulpscope::artifact
